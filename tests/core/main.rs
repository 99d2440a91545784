//! The core's tests. They run natively, and as wasm in Node, where `usize` has 32 bits.

mod algorithms;
mod costs;
mod film;
#[cfg(not(target_arch = "wasm32"))]
mod properties;
mod scenario;
mod schedules;
mod support;
mod topologies;
