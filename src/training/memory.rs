//! What a GPU holds of the model and of Adam's state.

use super::Training;
use serde::Serialize;

/// The bytes on one GPU. Activations are left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "GpuMemory"))]
pub struct Memory {
    /// The weights.
    pub weights: f64,
    /// The gradients.
    pub gradients: f64,
    /// Adam's two moments, and an f32 copy of weights that are narrower.
    pub optimiser: f64,
    /// The three together.
    pub total: f64,
    /// The memory of the GPU, if one is named.
    pub capacity: Option<f64>,
    /// Whether `total` is within that.
    pub fits: Option<bool>,
}

impl Memory {
    pub(super) fn of(Training { model, job, scenario, .. }: &Training) -> Self {
        let (own, width) =
            (model.parameters() as f64 / job.tensor as f64, job.dtype.bytes() as f64);
        let shard = own / job.shard as f64;
        let weights = width * if job.parallel.shards_weights() { shard } else { own };
        let optimiser = shard * if width < 4.0 { 12.0 } else { 2.0 * width };
        let (total, capacity) =
            (2.0 * weights + optimiser, scenario.gpu.map(|spec| spec.gpu.memory));
        let fits = capacity.map(|capacity| total <= capacity);
        Self { weights, gradients: weights, optimiser, total, capacity, fits }
    }
}
