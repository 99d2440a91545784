//! The exports of the network model.

use crate::names;
use allreduce_bindings::{Result, js, one_of, reporter, scenario, to_js};
use allreduce_playground::cost::{Axis, TimeModel};
use allreduce_playground::network::{self, MapAxes, SimulationReport, Snapshot, Timetable};
use allreduce_playground::topology::Drawing;
use wasm_bindgen::prelude::*;

const AXES: &[Axis] = &[Axis::Size, Axis::Ranks];

/// See [`Drawing::of`].
#[wasm_bindgen]
pub fn network(fields: js::Fields, aspect: f64, most_cables: f64) -> Result<js::Drawing> {
    to_js(&Drawing::of(&scenario(fields)?, aspect, most_cables as u64)?)
}

/// See [`network::simulate_with`].
#[wasm_bindgen]
pub fn simulate(fields: js::Fields, progress: &js::Progress) -> Result<js::Simulation> {
    to_js(&network::simulate_with(&scenario(fields)?, &mut reporter(progress))?)
}

/// See [`SimulationReport::of`].
#[wasm_bindgen(js_name = simulationReport)]
pub fn simulation_report(
    fields: js::Fields,
    progress: &js::Progress,
) -> Result<js::SimulationReport> {
    to_js(&SimulationReport::of(&scenario(fields)?, &mut reporter(progress))?)
}

/// See [`Snapshot::of`].
#[wasm_bindgen]
pub fn snapshot(fields: js::Fields, tick: usize) -> Result<js::Snapshot> {
    to_js(&Snapshot::of(&scenario(fields)?, tick)?)
}

/// See [`network::marks`].
#[wasm_bindgen]
pub fn marks(
    fields: js::Fields,
    rivals: Option<String>,
    axis: js::Axis,
    progress: &js::Progress,
) -> Result<Vec<js::Series>> {
    let (rivals, axis) = (names(&rivals), one_of(axis, AXES)?);
    let marks =
        network::marks(&scenario(fields)?, rivals.as_deref(), axis, &mut reporter(progress))?;
    marks.iter().map(to_js).collect()
}

/// See [`network::chart`].
#[wasm_bindgen]
pub fn chart(
    fields: js::Fields,
    rivals: Option<String>,
    axis: js::Axis,
    progress: &js::Progress,
) -> Result<js::Chart> {
    let (rivals, axis) = (names(&rivals), one_of(axis, AXES)?);
    to_js(&network::chart(&scenario(fields)?, rivals.as_deref(), axis, &mut reporter(progress))?)
}

/// See [`MapAxes::of`].
#[wasm_bindgen(js_name = mapAxes)]
pub fn map_axes(fields: js::Fields) -> Result<js::MapAxes> {
    to_js(&MapAxes::of(&scenario(fields)?))
}

/// See [`Timetable::of`].
#[wasm_bindgen]
pub fn timetable(fields: js::Fields, timing: js::TimeModel) -> Result<js::Timetable> {
    let timing = one_of(timing, &[TimeModel::Textbook, TimeModel::Network])?;
    to_js(&Timetable::of(&scenario(fields)?, timing)?)
}
