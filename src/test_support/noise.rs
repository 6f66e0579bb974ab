//! Input for property tests of parsers.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const MAX_BYTES: usize = 200;
const MAX_EDITS: usize = 4;
const MAX_CUT: usize = 6;
const FRAGMENTS: &str = "\" ' \\ \\ud800 % %00 %FF & &amp; = , : . / [ ] { } < - + 0 null 1e999 \
                         99999999999999999999 İ 狼 🐺 \u{200d} \u{202e} \n \0 lt_ </think>";

/// Arbitrary bytes, or one of `samples` with a few edits, which gets further into a parser.
pub fn noise(samples: &[&str]) -> impl Strategy<Value = Vec<u8>> + use<> {
    let owned = |text: &str| text.as_bytes().to_vec();
    let fragment = prop_oneof![
        3 => select(Vec::from_iter(FRAGMENTS.split(' ').map(owned))),
        1 => vec(any::<u8>(), 0..=2),
    ];
    let edits = vec((any::<Index>(), 0..=MAX_CUT, fragment), 1..=MAX_EDITS);
    let sample = select(Vec::from_iter(samples.iter().copied().map(owned)));
    let edited = (sample, edits).prop_map(|(mut bytes, edits)| {
        for (place, cut, fragment) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + cut), fragment);
        }
        bytes
    });
    prop_oneof![1 => vec(any::<u8>(), 0..=MAX_BYTES), 4 => edited]
}

/// Draws a property test's worth of [`noise`], for an async test, which cannot use `proptest!`.
pub fn noisy_inputs(samples: &[&str]) -> Vec<Vec<u8>> {
    let (mut runner, strategy) = (TestRunner::new(super::proptest_config()), noise(samples));
    (0..runner.config().cases).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}
