//! The core's tests. They run natively, and as wasm in Node, where `usize` has 32 bits.

mod algorithms;
mod collectives;
#[cfg(not(target_arch = "wasm32"))]
mod contributors;
mod costs;
mod exports;
mod files;
mod film;
mod fits;
mod floats;
mod libraries;
mod live;
mod network;
#[cfg(not(target_arch = "wasm32"))]
mod plain_solver;
mod proofs;
#[cfg(not(target_arch = "wasm32"))]
mod properties;
mod scenario;
mod schedule_files;
mod schedules;
mod shaped;
mod support;
mod topologies;
