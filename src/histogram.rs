//! Counts durations by size, for `/metrics`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub struct Histogram {
    /// The upper bound of each bucket in seconds, in rising order. A last bucket takes the rest.
    bounds: &'static [f64],
    counts: Vec<AtomicU64>,
    total_micros: AtomicU64,
}

impl Histogram {
    pub fn new(bounds: &'static [f64]) -> Self {
        let counts = (0..=bounds.len()).map(|_| AtomicU64::new(0)).collect();
        Self { bounds, counts, total_micros: AtomicU64::new(0) }
    }

    pub fn record(&self, time: Duration) {
        let bucket = self.bounds.partition_point(|&bound| bound < time.as_secs_f64());
        self.counts[bucket].fetch_add(1, Relaxed);
        self.total_micros.fetch_add(time.as_micros() as u64, Relaxed);
    }

    /// Each bound, and how many durations were no longer than it. The last bound is infinite.
    pub fn buckets(&self) -> impl Iterator<Item = (f64, u64)> {
        let bounds = self.bounds.iter().copied().chain([f64::INFINITY]);
        bounds.zip(self.counts.iter().scan(0, |so_far, count| {
            *so_far += count.load(Relaxed);
            Some(*so_far)
        }))
    }

    pub fn total(&self) -> Duration {
        Duration::from_micros(self.total_micros.load(Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_counts_everything_up_to_its_bound() {
        let histogram = Histogram::new(&[1.0, 5.0]);
        [0, 1, 2, 9].into_iter().for_each(|time| histogram.record(Duration::from_secs(time)));
        assert_eq!(Vec::from_iter(histogram.buckets()), [(1.0, 2), (5.0, 3), (f64::INFINITY, 4)]);
        assert_eq!(histogram.total(), Duration::from_secs(12));
    }
}
