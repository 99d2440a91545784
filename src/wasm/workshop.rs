//! The binding of what the page loads on demand: files in and out, and the lab's checks.

use super::{scenario, to_js};
use crate::{formats, lab, network};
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
