//! The exports of the network model.

use crate::names;
use allreduce_bindings::{Result, js, one_of, reporter, scenario, to_js};
use allreduce_playground::api;
use allreduce_playground::cost::Axis;
use allreduce_playground::network;
use allreduce_playground::topology::Room;
use wasm_bindgen::prelude::*;

const AXES: &[Axis] = &[Axis::Size, Axis::Ranks];

/// See [`api::drawing`].
#[wasm_bindgen]
pub fn network(
    prepared: &js::Prepared,
    aspect: f64,
    most_cables: f64,
    marks: Option<usize>,
) -> Result<js::Drawing> {
    to_js(&api::drawing(&scenario(prepared)?, Room { aspect, marks }, most_cables as u64)?)
}

/// See [`api::simulate_with`].
#[wasm_bindgen]
pub fn simulate(prepared: &js::Prepared, progress: &js::Progress) -> Result<js::Simulation> {
    to_js(&api::simulate_with(&scenario(prepared)?, &mut reporter(progress))?)
}

/// See [`api::simulation_report`].
#[wasm_bindgen(js_name = simulationReport)]
pub fn simulation_report(
    prepared: &js::Prepared,
    progress: &js::Progress,
) -> Result<js::SimulationReport> {
    to_js(&api::simulation_report(&scenario(prepared)?, &mut reporter(progress))?)
}

/// See [`api::snapshot`].
#[wasm_bindgen]
pub fn snapshot(prepared: &js::Prepared, tick: usize) -> Result<js::Snapshot> {
    to_js(&api::snapshot(&scenario(prepared)?, tick)?)
}

/// See [`network::marks`].
#[wasm_bindgen]
pub fn marks(
    prepared: &js::Prepared,
    rivals: Option<Vec<String>>,
    axis: js::Axis,
    progress: &js::Progress,
) -> Result<Vec<js::Series>> {
    let (rivals, axis) = (names(&rivals), one_of(axis, AXES)?);
    let marks = network::marks(
        &scenario(prepared)?.setup,
        rivals.as_deref(),
        axis,
        &mut reporter(progress),
    )?;
    marks.iter().map(to_js).collect()
}

/// See [`network::chart`].
#[wasm_bindgen]
pub fn chart(
    prepared: &js::Prepared,
    rivals: Option<Vec<String>>,
    axis: js::Axis,
    progress: &js::Progress,
) -> Result<js::Chart> {
    let (rivals, axis) = (names(&rivals), one_of(axis, AXES)?);
    to_js(&network::chart(
        &scenario(prepared)?.setup,
        rivals.as_deref(),
        axis,
        &mut reporter(progress),
    )?)
}
