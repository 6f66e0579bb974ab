//! Conjugate gradients: solves a positive definite system without ever holding its matrix.

const MAX_STEPS: usize = 200;
/// The share of the squared residual that may remain. Newton's next step takes up the rest.
const TOLERANCE: f64 = 1e-6;

/// The `x` for which `times(x)` is `target`. `diagonal` is the matrix's, and speeds the search.
pub fn solve(times: impl Fn(&[f64]) -> Vec<f64>, diagonal: &[f64], target: Vec<f64>) -> Vec<f64> {
    let scale = |vector: &[f64]| Vec::from_iter(vector.iter().zip(diagonal).map(|(x, d)| x / d));
    let (mut solution, mut residual) = (vec![0.0; target.len()], target);
    let mut direction = scale(&residual);
    let mut size = dot(&residual, &direction);
    let enough = size * TOLERANCE;
    for _ in 0..MAX_STEPS {
        if size <= enough {
            break;
        }
        let image = times(&direction);
        let length = size / dot(&direction, &image);
        add(&mut solution, length, &direction);
        add(&mut residual, -length, &image);
        let mut next = scale(&residual);
        let next_size = dot(&residual, &next);
        add(&mut next, next_size / size, &direction);
        (direction, size) = (next, next_size);
    }
    solution
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn add(onto: &mut [f64], factor: f64, vector: &[f64]) {
    onto.iter_mut().zip(vector).for_each(|(sum, x)| *sum += factor * x);
}
