//! The binding. It converts between JavaScript values and the core, and holds a Worker's loop.
//!
//! It is built twice. With the feature `tools` it has only what the page loads on demand.

/// Declares the files of the module that every page loads.
macro_rules! unless_tools {
    ($($item:item)*) => { $(#[cfg(not(feature = "tools"))] $item)* };
}

unless_tools! {
    mod calls;
    mod coordinator;
    mod host;
    mod network;
    mod payload;
    mod supervisor;

    pub use coordinator::Coordinator;
    pub use host::{Service, serve_ranks};
}

#[cfg(any(feature = "tools", clippy))]
mod tools;

use crate::cost::TimeModel;
use crate::formats::Pairs as Fields;
use crate::scenario::Scenario;
use serde::Serialize;
use wasm_bindgen::prelude::*;

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

impl From<crate::Error> for JsValue {
    fn from(error: crate::Error) -> Self {
        to_js(&*error).unwrap_or_else(|failure| failure)
    }
}

fn scenario(fields: JsValue) -> Result<Scenario, JsValue> {
    Ok(Scenario::resolved(&serde_wasm_bindgen::from_value::<Fields>(fields)?)?)
}

fn model(is_textbook: bool) -> TimeModel {
    if is_textbook { TimeModel::Textbook } else { TimeModel::Network }
}
