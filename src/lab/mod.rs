//! Measuring players, in arenas of their own.

pub mod eval;
