//! The binding of what the page loads on demand: files in and out, proofs, rounding, the map and the lab's checks.

use super::{Fields, model, scenario, to_js};
use crate::cost::Fit;
use crate::network::Ranking;
use crate::rounding::Rounding;
use crate::{cluster, formats, lab, live, network};
use wasm_bindgen::prelude::*;

/// See [`formats::resolve`].
#[wasm_bindgen]
pub fn resolve(fields: JsValue) -> Result<JsValue, JsValue> {
    to_js(&formats::resolve(serde_wasm_bindgen::from_value(fields)?)?)
}

/// See [`formats::packed`].
#[wasm_bindgen]
pub fn pack(schedule: &str) -> Result<String, JsValue> {
    Ok(formats::packed(&formats::read_schedule(schedule)?)?)
}

/// See [`formats::export`].
#[wasm_bindgen]
pub fn write(format: &str, fields: JsValue) -> Result<String, JsValue> {
    Ok(formats::export(format, &scenario(fields)?)?)
}

/// See [`lab::examine`].
#[wasm_bindgen]
pub fn examine(schedule: &str, fields: JsValue) -> Result<JsValue, JsValue> {
    to_js(&lab::examine(schedule, serde_wasm_bindgen::from_value(fields)?)?)
}

/// The ranks, the collective, the root and the seed that a program is told of.
#[wasm_bindgen]
pub fn goal(fields: JsValue) -> Result<JsValue, JsValue> {
    let scenario = scenario(fields)?;
    to_js(&(scenario.ranks, scenario.collective, scenario.root, scenario.seed))
}

/// See [`network::simulate_flows`].
#[wasm_bindgen(js_name = simulateFlows)]
pub fn simulate_flows(case: JsValue) -> Result<JsValue, JsValue> {
    to_js(&network::simulate_flows(&serde_wasm_bindgen::from_value(case)?)?)
}

/// See [`formats::read`].
#[wasm_bindgen]
pub fn read(text: &str) -> Result<JsValue, JsValue> {
    to_js(&formats::read(text)?)
}

/// See [`cluster::fit`]. `points` has each size and then its time.
#[wasm_bindgen]
pub fn calibrate(fields: JsValue, points: &[f64]) -> Result<JsValue, JsValue> {
    to_js(&cluster::fit(&scenario(fields)?, points.as_chunks().0)?)
}

/// See [`cluster::diagnose`].
#[wasm_bindgen]
pub fn diagnose(series: JsValue, fields: JsValue) -> Result<JsValue, JsValue> {
    to_js(&cluster::diagnose(
        &serde_wasm_bindgen::from_value(series)?,
        serde_wasm_bindgen::from_value(fields)?,
    )?)
}

/// See [`cluster::charted`].
#[wasm_bindgen]
pub fn chart(log: &str, ranks: usize) -> Result<JsValue, JsValue> {
    to_js(&cluster::charted(log, ranks)?)
}

/// See [`crate::prove()`].
#[wasm_bindgen]
pub fn prove(fields: JsValue) -> Result<JsValue, JsValue> {
    to_js(&crate::prove(&scenario(fields)?)?)
}

/// See [`Fit::of`]. `points` has each size and then its time.
#[wasm_bindgen]
pub fn fit(fields: JsValue, points: &[f64]) -> Result<JsValue, JsValue> {
    to_js(&Fit::of(&scenario(fields)?, points.as_chunks().0)?)
}

/// See [`Ranking::at`].
#[wasm_bindgen]
pub fn ranking(
    fields: JsValue,
    ranks: usize,
    bytes: f64,
    is_textbook: bool,
) -> Result<JsValue, JsValue> {
    to_js(&Ranking::at(&scenario(fields)?, ranks, bytes as u64, model(is_textbook), &mut |_| true)?)
}

/// See [`Rounding::of`].
#[wasm_bindgen]
pub fn rounding(fields: JsValue, element: f64) -> Result<JsValue, JsValue> {
    to_js(&Rounding::of(&scenario(fields)?, element as u64)?)
}

/// See [`live::without`].
#[wasm_bindgen]
pub fn without(fields: JsValue, rank: usize) -> Result<JsValue, JsValue> {
    to_js(&live::without(&serde_wasm_bindgen::from_value::<Fields>(fields)?, rank)?)
}
