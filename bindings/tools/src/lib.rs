//! The wasm module that is loaded on demand: all that the first screen does not need. It only converts.

use allreduce_bindings::{Result, from_js, js, one_of, panics, reporter, scenario, to_js};
use allreduce_playground::cost::{Fit, NcclEstimate, TimeModel};
use allreduce_playground::network::{MapAxes, Ranking};
use allreduce_playground::recording::Overview;
use allreduce_playground::rounding::Rounding;
use allreduce_playground::{cluster, formats, lab, live, network};
use wasm_bindgen::prelude::*;

/// See [`panics::report_to`].
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: js::PanicListener) {
    panics::report_to(listener);
}

/// See [`formats::resolve`].
#[wasm_bindgen]
pub fn resolve(fields: js::Fields) -> Result<js::Fields> {
    to_js(&formats::resolve(from_js(fields)?)?)
}

/// See [`formats::packed`].
#[wasm_bindgen]
pub fn pack(schedule: &str) -> Result<String> {
    Ok(formats::packed(&formats::read_schedule(schedule)?)?)
}

/// See [`formats::export`].
#[wasm_bindgen]
pub fn write(format: &str, fields: js::Fields) -> Result<String> {
    Ok(formats::export(format, &scenario(fields)?)?)
}

/// See [`lab::examine`].
#[wasm_bindgen]
pub fn examine(schedule: &str, fields: js::Fields) -> Result<js::Examination> {
    to_js(&lab::examine(schedule, from_js(fields)?)?)
}

/// The ranks, the collective, the root and the seed that a program is told of.
#[wasm_bindgen]
pub fn goal(fields: js::Fields) -> Result<js::ProgramGoal> {
    let scenario = scenario(fields)?;
    to_js(&(scenario.ranks, scenario.collective, scenario.root, scenario.seed))
}

/// See [`network::simulate_flows`].
#[wasm_bindgen(js_name = simulateFlows)]
pub fn simulate_flows(case: js::FlowCase) -> Result<js::FlowTimes> {
    to_js(&network::simulate_flows(&from_js(case)?)?)
}

/// See [`formats::read`].
#[wasm_bindgen]
pub fn read(text: &str) -> Result<js::Reading> {
    to_js(&formats::read(text)?)
}

/// See [`cluster::fit`]. `points` has each size and then its time.
#[wasm_bindgen]
pub fn calibrate(fields: js::Fields, points: &[f64]) -> Result<js::Calibration> {
    to_js(&cluster::fit(&scenario(fields)?, points.as_chunks().0)?)
}

/// See [`cluster::diagnose`].
#[wasm_bindgen]
pub fn diagnose(series: js::SomeMeasurements, fields: js::Fields) -> Result<js::Diagnosis> {
    to_js(&cluster::diagnose(&from_js(series)?, from_js(fields)?)?)
}

/// See [`cluster::charted`].
#[wasm_bindgen]
pub fn chart(log: &str, ranks: usize) -> Result<Option<js::Series>> {
    cluster::charted(log, ranks)?.as_ref().map(to_js).transpose()
}

/// See [`allreduce_playground::prove()`].
#[wasm_bindgen]
pub fn prove(fields: js::Fields) -> Result<js::Proof> {
    to_js(&allreduce_playground::prove(&scenario(fields)?)?)
}

/// See [`Fit::of`]. `points` has each size and then its time.
#[wasm_bindgen]
pub fn fit(fields: js::Fields, points: &[f64]) -> Result<js::Fit> {
    to_js(&Fit::of(&scenario(fields)?, points.as_chunks().0)?)
}

/// See [`Ranking::at`].
#[wasm_bindgen]
pub fn ranking(
    fields: js::Fields,
    ranks: usize,
    bytes: f64,
    timing: js::TimeModel,
) -> Result<js::Ranking> {
    let timing = one_of(timing, &[TimeModel::Textbook, TimeModel::Network])?;
    to_js(&Ranking::at(&scenario(fields)?, ranks, bytes as u64, timing, &mut |_| true)?)
}

/// See [`Rounding::of`].
#[wasm_bindgen]
pub fn rounding(fields: js::Fields, element: f64) -> Result<js::Rounding> {
    to_js(&Rounding::of(&scenario(fields)?, element as u64)?)
}

/// See [`live::without`].
#[wasm_bindgen]
pub fn without(fields: js::Fields, rank: usize) -> Result<js::Changes> {
    to_js(&live::without(&from_js(fields)?, rank)?)
}

/// See [`Overview::of`].
#[wasm_bindgen]
pub fn overview(fields: js::Fields, progress: &js::Progress) -> Result<js::Overview> {
    to_js(&Overview::of(&scenario(fields)?, &mut reporter(progress))?)
}

/// See [`MapAxes::of`].
#[wasm_bindgen(js_name = mapAxes)]
pub fn map_axes(fields: js::Fields) -> Result<js::MapAxes> {
    to_js(&MapAxes::of(&scenario(fields)?))
}

/// See [`NcclEstimate::of`].
#[wasm_bindgen(js_name = ncclEstimate)]
pub fn nccl_estimate(fields: js::Fields, gpus: &str) -> Result<js::NcclEstimate> {
    to_js(&NcclEstimate::of(&scenario(fields)?, gpus)?)
}
