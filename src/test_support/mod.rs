//! Generators and settings that tests of any layer may use. It imports nothing from the crate.

mod noise;

pub use noise::{noise, noisy_inputs};
use proptest::test_runner::{Config, RngSeed};

/// Returns the settings for every property test: a fixed seed, and no failure files.
/// `PROPTEST_RNG_SEED` picks another seed, and `PROPTEST_CASES` another number of inputs.
pub fn proptest_config() -> Config {
    let from_environment = Config::default();
    let rng_seed = match from_environment.rng_seed {
        RngSeed::Random => RngSeed::Fixed(0),
        chosen => chosen,
    };
    Config { rng_seed, failure_persistence: None, ..from_environment }
}
