//! What every layer uses: errors, text for people, limits, units and options.

#[macro_use]
pub mod msg;

pub(crate) mod compact;
pub mod error;
mod hardware;
pub mod limits;
pub(crate) mod math;
pub mod options;
pub(crate) mod table;
pub(crate) mod units;
pub(crate) mod words;

pub use hardware::Hardware;
