//! The wasm module that every page loads: what the first screen needs. It only converts.

mod coordinator;
mod network;
mod supervisor;

use allreduce_bindings::host::{Listener, MessagePort};
use allreduce_bindings::{Result, js, panics, scenario, to_js};
use allreduce_playground::algorithms::Plan;
use allreduce_playground::cost::{self as textbook, Curves, NcclEstimate};
use allreduce_playground::scenario::Scenario;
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

/// See [`textbook::cost`] and [`textbook::cost_within`].
#[wasm_bindgen]
pub fn cost(fields: js::Fields, most_messages: Option<f64>) -> Result<js::Cost> {
    let scenario = &scenario(fields)?;
    to_js(&match most_messages {
        Some(most) => textbook::cost_within(scenario, most as u64)?,
        None => textbook::cost(scenario)?,
    })
}

/// The messages that costing a scenario follows one by one, which tells how long it takes.
#[wasm_bindgen(js_name = messagesToFollow)]
pub fn messages_to_follow(fields: js::Fields) -> Result<f64> {
    let schedule = Plan::of(&Scenario { flaw: None, ..scenario(fields)? })?.schedule;
    Ok(if schedule.can_be_followed() { schedule.work() as f64 } else { 0.0 })
}

/// See [`Curves::work`].
#[wasm_bindgen(js_name = messagesInCurves)]
pub fn messages_in_curves(fields: js::Fields, rivals: Option<String>) -> Result<f64> {
    Ok(Curves::work(&scenario(fields)?, names(&rivals).as_deref())? as f64)
}

/// See [`Curves::of`].
#[wasm_bindgen]
pub fn curves(fields: js::Fields, rivals: Option<String>) -> Result<js::Curves> {
    to_js(&Curves::of(&scenario(fields)?, names(&rivals).as_deref())?)
}

/// The algorithms in the text of the setting `rivals`.
fn names(rivals: &Option<String>) -> Option<Vec<&str>> {
    rivals.as_deref().map(|list| list.split_whitespace().collect())
}

/// See [`NcclEstimate::of`].
#[wasm_bindgen(js_name = ncclEstimate)]
pub fn nccl_estimate(fields: js::Fields, gpus: &str) -> Result<js::NcclEstimate> {
    to_js(&NcclEstimate::of(&scenario(fields)?, gpus)?)
}

/// [`Coordinator::check`] for a thread that has no other part in the run.
#[wasm_bindgen]
pub fn check(fields: js::Fields, rank: usize, output: &ArrayBuffer) -> Result<js::Verdict> {
    Coordinator::new(fields)?.check(rank, output)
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
