//! Tests of the reader.

mod choices;
mod labelled_choices;
