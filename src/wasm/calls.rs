//! The calls that take a scenario and return plain data.

use super::{Coordinator, scenario, to_js};
use crate::algorithms::Plan;
use crate::cost::Curves;
use crate::scenario::Scenario;
use wasm_bindgen::prelude::*;

/// See [`crate::catalogue()`].
#[wasm_bindgen]
pub fn catalogue() -> Result<JsValue, JsValue> {
    to_js(&crate::catalogue())
}

/// See [`crate::cost()`] and [`crate::cost::cost_within`].
#[wasm_bindgen]
pub fn cost(fields: JsValue, most_messages: Option<f64>) -> Result<JsValue, JsValue> {
    let scenario = &scenario(fields)?;
    to_js(&match most_messages {
        Some(most) => crate::cost::cost_within(scenario, most as u64)?,
        None => crate::cost::cost(scenario)?,
    })
}

/// The messages that costing a scenario follows one by one, which tells how long it takes.
#[wasm_bindgen(js_name = messagesToFollow)]
pub fn messages_to_follow(fields: JsValue) -> Result<f64, JsValue> {
    let schedule = Plan::of(&Scenario { flaw: None, ..scenario(fields)? })?.schedule;
    Ok(if schedule.can_be_followed() { schedule.work() as f64 } else { 0.0 })
}

/// See [`Curves::work`].
#[wasm_bindgen(js_name = messagesInCurves)]
pub fn messages_in_curves(fields: JsValue, rivals: Option<String>) -> Result<f64, JsValue> {
    Ok(Curves::work(&scenario(fields)?, names(&rivals).as_deref())? as f64)
}

/// See [`Curves::of`].
#[wasm_bindgen]
pub fn curves(fields: JsValue, rivals: Option<String>) -> Result<JsValue, JsValue> {
    to_js(&Curves::of(&scenario(fields)?, names(&rivals).as_deref())?)
}

pub(super) fn names(list: &Option<String>) -> Option<Vec<&str>> {
    list.as_deref().map(|list| list.split_whitespace().collect())
}

/// [`Coordinator::check`] for a thread that has no other part in the run.
#[wasm_bindgen]
pub fn check(fields: JsValue, rank: usize, output: &JsValue) -> Result<JsValue, JsValue> {
    Coordinator::new(fields)?.check(rank, output)
}
