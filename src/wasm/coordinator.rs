use super::payload::{Transferable, block_of};
use super::supervisor::Watch;
use super::{Fields, to_js};
use crate::data::Inputs;
use crate::execute::{Entry, Job, RunInfo};
use crate::live::Supervisor;
use crate::recording::Recording;
use crate::scenario::Scenario;
use wasm_bindgen::prelude::*;

/// The part of a run that sees the whole scenario: it briefs the ranks and judges their results.
#[wasm_bindgen]
pub struct Coordinator {
    fields: Fields,
    job: Job,
}

#[wasm_bindgen]
impl Coordinator {
    /// Plans a scenario, or refuses it.
    #[wasm_bindgen(constructor)]
    pub fn new(fields: JsValue) -> Result<Coordinator, JsValue> {
        let fields: Fields = serde_wasm_bindgen::from_value(fields)?;
        Ok(Self { job: Job::new(Scenario::resolved(&fields)?)?, fields })
    }

    /// See [`RunInfo`].
    pub fn run_info(&self) -> Result<JsValue, JsValue> {
        to_js(&RunInfo::of(&self.job))
    }

    /// See [`Supervisor::new`].
    pub fn supervise(&self, hosts: usize) -> Watch {
        Watch(Supervisor::new(&self.job, hosts))
    }

    /// The scenario without any rank's row, for the ranks to read.
    #[wasm_bindgen(js_name = publicFields)]
    pub fn public_fields(&self) -> Result<JsValue, JsValue> {
        let mut fields = self.fields.clone();
        if let Inputs::Rows(_) = self.job.inputs {
            fields.retain(|(key, _)| key != "inputs");
            fields.push(("ranks".into(), self.job.scenario.ranks.to_string()));
            fields.push(("count".into(), self.job.layout.elements().to_string()));
        }
        to_js(&fields)
    }

    /// The row of `rank`, where the scenario gives rows.
    pub fn row(&self, rank: usize) -> Option<Vec<u8>> {
        let Inputs::Rows(rows) = &self.job.inputs else { return None };
        rows.get(rank).map(|row| row.to_vec())
    }

    /// See [`Job::check`]. `output` is an `ArrayBuffer`.
    pub fn check(&self, rank: usize, output: &JsValue) -> Result<JsValue, JsValue> {
        to_js(&self.job.check(rank, &Transferable::over(output)))
    }

    /// See [`Recording::admit`].
    #[wasm_bindgen(js_name = admitToStage)]
    pub fn admit_to_stage(&self) -> Result<(), JsValue> {
        Ok(Recording::admit(&self.job)?)
    }

    /// See [`Recording::of`].
    pub fn recording(&self, logs: JsValue, outputs: Vec<JsValue>) -> Result<JsValue, JsValue> {
        let logs: Vec<Vec<Entry>> = serde_wasm_bindgen::from_value(logs)?;
        let outputs: Vec<_> = outputs.iter().map(block_of).collect();
        to_js(&Recording::of(&self.job, &logs, &outputs)?)
    }
}
