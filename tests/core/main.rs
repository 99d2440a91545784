//! The core's tests. They run natively, and as wasm in Node, where `usize` has 32 bits.

mod algorithms;
mod collectives;
mod costs;
mod diagnoses;
mod exports;
mod file_parts;
mod files;
mod fits;
mod floats;
mod lab;
mod libraries;
mod live;
mod logs;
mod msccl;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod nccl;
mod nccl_estimate;
mod network;
mod pattern;
mod predictions;
mod proofs;
mod recording;
mod scenario;
mod schedule_files;
mod schedules;
mod shaped;
mod shapes;
mod support;
mod survivors;
mod timing;
mod topologies;
mod topology_files;
mod traces;
