//! Property tests, whose library does not build for wasm, and grids that are too slow there.
#![cfg(not(target_arch = "wasm32"))]

mod contributors;
mod digests;
mod nccl_grid;
mod plain_solver;
mod properties;
mod runs;
#[allow(dead_code, unused_imports)]
#[path = "../core/support.rs"]
mod support;
