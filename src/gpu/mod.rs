//! GPU machines, and what NCCL measures on a healthy one.

mod catalogue;
mod constants;
mod description;
mod fitted;
mod kinds;
mod machine;
mod model;
mod range;

pub use catalogue::{GPU_OPTIONS, GPUS, Generation, Gpu, GpuSpec};
pub use constants::{Constant, Constants};
pub use fitted::{FITTED, SPREAD};
pub use kinds::{Inside, Transport};
pub use machine::{FASTEST_CARD, Machine};
pub use model::{Achieved, Algo, Candidate, Model, Pace, Protocol};
pub use range::{Expectation, Spread};
