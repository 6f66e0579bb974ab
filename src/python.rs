//! The extension module `wolfmoot._native`. It converts arguments, results and errors, and holds no
//! logic. `python/wolfmoot` gives it its public shape.

use pyo3::prelude::*;
use std::ffi::OsString;

/// Runs a command line, and exits with its status.
#[pyfunction]
fn run(py: Python<'_>, args: Vec<OsString>) {
    std::process::exit(py.detach(|| crate::cli::run(args)).into())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::run;
}
