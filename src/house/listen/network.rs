//! Runs the trained network, which is compiled in.

use super::tokens::Tokens;
use crate::game::Seat;
use rten::{Model, ModelOptions, RunOptions, ThreadPool, Value};
use std::error::Error;
use std::sync::{Arc, LazyLock};

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let model = ModelOptions::with_all_ops()
        .prepack_weights(true)
        .load_static_slice(include_bytes!("listener.onnx"));
    model.expect("a test runs this model")
});

/// The chance of each label, in the order of `training/listener/speeches.py`.
#[derive(Default)]
pub struct Chances {
    /// Whom each mention is of. The first is the speaker.
    pub mentioned: Vec<Seat>,
    pub claims: Vec<f32>,
    /// A row for each mention.
    pub mentions: Vec<f32>,
    /// A row for each subject and object among the mentions.
    pub pairs: Vec<f32>,
}

/// Returns no chances, and logs why, if the network fails.
pub fn chances(tokens: &Tokens) -> Chances {
    run(tokens).unwrap_or_else(|error| {
        tracing::error!(%error, "the listener failed on a speech");
        Chances::default()
    })
}

fn run(tokens: &Tokens) -> Result<Chances, Box<dyn Error>> {
    let model = &*MODEL;
    let (places, mentioned): (Vec<_>, Vec<_>) =
        tokens.mentions.iter().map(|it| (it.0 as i32, it.1)).unzip();
    let players = mentioned.iter().map(|seat| seat.index() as i32).collect();
    let mut inputs = Vec::new();
    for (&node, values) in model.input_ids().iter().zip([tokens.ids.clone(), places, players]) {
        inputs.push((node, Value::from_shape([values.len()], values)?.into()));
    }
    // One thread is quickest for a model this small. A lasting one would not survive a fork.
    let thread = Arc::new(ThreadPool::with_num_threads(1));
    let options = RunOptions::default().with_thread_pool(Some(thread));
    let [claims, mentions, pairs] =
        model.run_n(inputs, model.output_ids().try_into()?, Some(options))?;
    Ok(Chances {
        mentioned,
        claims: claims.into_shape_vec::<f32, 1>()?.1,
        mentions: mentions.into_shape_vec::<f32, 2>()?.1,
        pairs: pairs.into_shape_vec::<f32, 3>()?.1,
    })
}
