//! The binding of the network model. A `progress` function returns whether to go on.

use super::calls::names;
use super::{model, scenario, to_js};
use crate::cost::{Axis, NcclEstimate};
use crate::network::{self, MapAxes, SimulationReport, Snapshot, Timetable};
use crate::recording::Overview;
use crate::topology::Drawing;
use js_sys::Function;
use wasm_bindgen::prelude::*;

fn reporter(progress: &Function) -> impl FnMut(f64) -> bool {
    |share| progress.call1(&JsValue::NULL, &share.into()).is_ok_and(|answer| answer.is_truthy())
}

/// See [`Drawing::of`].
#[wasm_bindgen]
pub fn network(fields: JsValue, aspect: f64, most_cables: f64) -> Result<JsValue, JsValue> {
    to_js(&Drawing::of(&scenario(fields)?, aspect, most_cables as u64)?)
}

/// See [`network::simulate_with`].
#[wasm_bindgen]
pub fn simulate(fields: JsValue, progress: &Function) -> Result<JsValue, JsValue> {
    to_js(&network::simulate_with(&scenario(fields)?, &mut reporter(progress))?)
}

/// See [`SimulationReport::of`].
#[wasm_bindgen]
pub fn simulation_report(fields: JsValue, progress: &Function) -> Result<JsValue, JsValue> {
    to_js(&SimulationReport::of(&scenario(fields)?, &mut reporter(progress))?)
}

/// See [`Snapshot::of`].
#[wasm_bindgen]
pub fn snapshot(fields: JsValue, tick: usize) -> Result<JsValue, JsValue> {
    to_js(&Snapshot::of(&scenario(fields)?, tick)?)
}

/// See [`Overview::of`].
#[wasm_bindgen]
pub fn overview(fields: JsValue, progress: &Function) -> Result<JsValue, JsValue> {
    to_js(&Overview::of(&scenario(fields)?, &mut reporter(progress))?)
}

/// See [`network::marks`].
#[wasm_bindgen]
pub fn marks(
    fields: JsValue,
    rivals: Option<String>,
    by_ranks: bool,
    progress: &Function,
) -> Result<JsValue, JsValue> {
    let axis = if by_ranks { Axis::Ranks } else { Axis::Size };
    to_js(&network::marks(
        &scenario(fields)?,
        names(&rivals).as_deref(),
        axis,
        &mut reporter(progress),
    )?)
}

/// See [`network::chart`].
#[wasm_bindgen]
pub fn chart(
    fields: JsValue,
    rivals: Option<String>,
    by_ranks: bool,
    progress: &Function,
) -> Result<JsValue, JsValue> {
    let (axis, rivals) = (if by_ranks { Axis::Ranks } else { Axis::Size }, names(&rivals));
    to_js(&network::chart(&scenario(fields)?, rivals.as_deref(), axis, &mut reporter(progress))?)
}

/// See [`Timetable::of`].
#[wasm_bindgen]
pub fn timetable(fields: JsValue, is_textbook: bool) -> Result<JsValue, JsValue> {
    to_js(&Timetable::of(&scenario(fields)?, model(is_textbook))?)
}

/// See [`MapAxes::of`].
#[wasm_bindgen(js_name = mapAxes)]
pub fn map_axes(fields: JsValue) -> Result<JsValue, JsValue> {
    to_js(&MapAxes::of(&scenario(fields)?))
}

/// See [`NcclEstimate::of`].
#[wasm_bindgen(js_name = ncclEstimate)]
pub fn nccl_estimate(fields: JsValue, gpus: &str) -> Result<JsValue, JsValue> {
    to_js(&NcclEstimate::of(&scenario(fields)?, gpus)?)
}
