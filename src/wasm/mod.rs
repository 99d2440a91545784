//! The binding. It converts between JavaScript values and the core, and holds a Worker's loop.

mod coordinator;
mod host;
mod parcel;

pub use coordinator::Coordinator;
pub use host::{Service, serve_ranks};

use crate::algorithms::Plan;
use crate::cost::Curves;
use crate::scenario::Scenario;
use crate::topology::Drawing;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// A scenario as `[key, text]` pairs.
type Fields = Vec<(String, String)>;

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

impl From<crate::Error> for JsValue {
    fn from(error: crate::Error) -> Self {
        to_js(&error).unwrap_or_else(|failure| failure)
    }
}

fn parse(fields: &Fields) -> crate::Result<Scenario> {
    Scenario::parse(fields.iter().map(|(key, text)| (key.as_str(), text.as_str())))
}

fn scenario(fields: JsValue) -> Result<Scenario, JsValue> {
    Ok(parse(&serde_wasm_bindgen::from_value(fields)?)?)
}

/// See [`crate::catalogue()`].
#[wasm_bindgen]
pub fn catalogue() -> Result<JsValue, JsValue> {
    to_js(&crate::catalogue())
}

/// See [`crate::cost()`].
#[wasm_bindgen]
pub fn cost(fields: JsValue) -> Result<JsValue, JsValue> {
    to_js(&crate::cost(&scenario(fields)?)?)
}

/// The messages that costing a scenario would follow one by one, which tells how long it takes.
#[wasm_bindgen(js_name = messagesToFollow)]
pub fn messages_to_follow(fields: JsValue) -> Result<f64, JsValue> {
    let schedule = Plan::of(&scenario(fields)?)?.schedule;
    Ok(if schedule.can_be_followed() { schedule.messages() as f64 } else { 0.0 })
}

/// See [`Curves::of`]. Spaces part the rivals.
#[wasm_bindgen]
pub fn curves(fields: JsValue, rivals: Option<String>) -> Result<JsValue, JsValue> {
    let rivals: Option<Vec<&str>> =
        rivals.as_deref().map(|rivals| rivals.split_whitespace().collect());
    to_js(&Curves::of(&scenario(fields)?, rivals.as_deref())?)
}

/// [`Coordinator::check`] for a thread that has no other part in the run.
#[wasm_bindgen]
pub fn check(fields: JsValue, rank: usize, output: &JsValue) -> Result<JsValue, JsValue> {
    Coordinator::new(fields)?.check(rank, output)
}

/// See [`Drawing::of`].
#[wasm_bindgen]
pub fn network(fields: JsValue, aspect: f64) -> Result<JsValue, JsValue> {
    to_js(&Drawing::of(&scenario(fields)?, aspect)?)
}
