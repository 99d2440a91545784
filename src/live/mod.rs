//! A run as a small distributed system that can fail. Like the ranks, neither side does I/O or reads a clock.
//!
//! A [`Station`] is the ranks of one thread, with their faults. The [`Supervisor`] is the hub's
//! judgement: how long to hold each message, and when to give up on a run and whom to blame.

mod fault;
mod station;
mod supervisor;
mod survivors;

pub use fault::{Fault, Harm};
pub use station::{Letter, Notice, Standing, State, Station};
pub use supervisor::{Emulation, Supervisor};
pub use survivors::without;
