//! GPU machines, and what NCCL measures on a healthy one.

mod kinds;

pub use kinds::{Inside, Transport};
