//! Property tests, whose library does not build for wasm, and grids that are too slow there.

mod contributors;
mod digests;
mod nccl_grid;
mod plain_solver;
mod properties;
