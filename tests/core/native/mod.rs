//! Property tests, whose library does not build for wasm.

mod contributors;
mod digests;
mod plain_solver;
mod properties;
