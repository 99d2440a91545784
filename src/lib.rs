//! Allreduce algorithms as schedules: run them on real data, see whose data is where, and cost them.
//!
//! ```
//! use allreduce_playground::{Scenario, cost, run};
//!
//! let scenario = Scenario::parse([("algorithm", "ring"), ("ranks", "4"), ("bytes", "64MiB")])?;
//! let outcome = run(&scenario)?;
//! assert_eq!(scenario.dtype.texts(&outcome.outputs[0]), ["1111", "2222", "3333", "4444"]);
//! assert_eq!(format!("{:.2} ms", cost(&scenario)?.seconds * 1e3), "3.78 ms");
//! # Ok::<(), allreduce_playground::Error>(())
//! ```
//!
//! An algorithm is written once, as a [`schedule::Schedule`]; everything else reads it. The modules are
//! layers, and each imports only from those before it in `docs/architecture.md`.

#[macro_use]
pub mod base;

pub mod algorithms;
pub mod api;
pub mod cluster;
pub mod cost;
pub mod data;
pub mod execute;
pub mod formats;
pub mod gpu;
pub mod lab;
pub mod live;
pub mod network;
pub mod pattern;
pub mod proof;
pub mod python;
pub mod recording;
pub mod rounding;
pub mod scenario;
pub mod schedule;
pub mod synthesis;
pub mod topology;
pub mod training;

pub use api::{Catalogue, catalogue, cost, predict, prove, run, simulate};
pub use base::error::{Code, Error, ErrorInfo, Result};
pub use base::limits;
pub use base::msg::{Msg, StaticMsg};
pub use network::simulate_flows;
pub use scenario::Scenario;

#[cfg(doctest)]
#[doc = include_str!("../docs/architecture.md")]
struct ManualExamples;
