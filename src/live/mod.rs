//! A run as a small distributed system that can fail. Like the ranks, neither side does I/O or reads a clock.
//!
//! A [`RankHost`] is the ranks of one thread, with their faults. The [`Supervisor`] is the hub's
//! judgement: how long to hold each message, and when to give up on a run and whom to blame.

mod rank_host;
mod run_info;
mod supervisor;

pub use rank_host::{Message, Notice, RankHost, RankStatus, State};
pub use run_info::RunInfo;
pub use supervisor::Supervisor;
