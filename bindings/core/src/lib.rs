//! The wasm module that every page loads: what the first screen needs. It only converts.

mod coordinator;
mod network;
mod supervisor;
mod written;

use allreduce_bindings::host::{Listener, MessagePort};
use allreduce_bindings::{Result, js, panics, scenario, to_js};
use allreduce_playground::api;
use allreduce_playground::cost::{Cost, Curves};
use coordinator::Coordinator;
use js_sys::ArrayBuffer;
use wasm_bindgen::prelude::*;

/// See [`panics::report_to`].
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: js::PanicListener) {
    panics::report_to(listener);
}

/// See [`allreduce_playground::catalogue()`].
#[wasm_bindgen]
pub fn catalogue() -> Result<js::Catalogue> {
    to_js(&allreduce_playground::catalogue())
}

/// See [`api::cost`] and [`api::cost_within`].
#[wasm_bindgen]
pub fn cost(prepared: &js::Prepared, most_messages: Option<f64>) -> Result<js::Cost> {
    let scenario = &scenario(prepared)?;
    to_js(&match most_messages {
        Some(most) => api::cost_within(scenario, most as u64)?,
        None => api::cost(scenario)?,
    })
}

/// See [`Cost::work`].
#[wasm_bindgen(js_name = messagesToFollow)]
pub fn messages_to_follow(prepared: &js::Prepared, most_messages: Option<f64>) -> Result<f64> {
    let most_messages = most_messages.map(|most| most as u64);
    Ok(Cost::work(&scenario(prepared)?.setup, most_messages)? as f64)
}

/// See [`Curves::work`].
#[wasm_bindgen(js_name = messagesInCurves)]
pub fn messages_in_curves(prepared: &js::Prepared, rivals: Option<Vec<String>>) -> Result<f64> {
    Ok(Curves::work(&scenario(prepared)?.setup, names(&rivals).as_deref())? as f64)
}

/// See [`Curves::of`].
#[wasm_bindgen]
pub fn curves(prepared: &js::Prepared, rivals: Option<Vec<String>>) -> Result<js::Curves> {
    to_js(&Curves::of(&scenario(prepared)?.setup, names(&rivals).as_deref())?)
}

/// [`Coordinator::check`] for a thread that has no other part in the run.
#[wasm_bindgen]
pub fn check(prepared: &js::Prepared, rank: usize, output: &ArrayBuffer) -> Result<js::Verdict> {
    Coordinator::new(prepared)?.check(rank, output)
}

/// Keeps a host listening. Freeing it frees the host's ranks at once.
#[wasm_bindgen]
pub struct Service {
    _listener: Listener,
}

/// See [`Listener::new`].
#[wasm_bindgen(js_name = serveRanks)]
pub fn serve_ranks(port: MessagePort, stall: Option<js::Stall>) -> Service {
    Service { _listener: Listener::new(port, stall) }
}

/// The rivals of a chart, as the core takes them.
fn names(rivals: &Option<Vec<String>>) -> Option<Vec<&str>> {
    rivals.as_deref().map(|list| list.iter().map(String::as_str).collect())
}
