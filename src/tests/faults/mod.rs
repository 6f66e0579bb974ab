//! Failing disks, panics, lost connections and arbitrary input.

mod garbage;
mod outages;
mod panics;
mod recovery;
mod simulation;
