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
//! An algorithm is written once, as a [`schedule::Schedule`]; everything else reads it.

#[macro_use]
pub mod msg;

pub mod algorithms;
mod catalogue;
pub mod cluster;
pub mod cost;
pub mod data;
mod error;
pub mod execute;
pub mod formats;
pub mod lab;
pub mod limits;
pub mod live;
mod named;
pub mod network;
mod packed;
pub mod proof;
pub mod recording;
pub mod rounding;
pub mod scenario;
pub mod schedule;
mod table;
pub mod topology;
mod words;

pub use catalogue::{Catalogue, catalogue};
pub use cost::cost;
pub use error::{Code, Error, ErrorInfo, Result};
pub use execute::run;
pub use msg::{Msg, StaticMsg};
pub use network::{simulate, simulate_flows};
pub use proof::prove;
pub use scenario::Scenario;

#[cfg(doctest)]
#[doc = include_str!("../docs/architecture.md")]
struct ManualExamples;
