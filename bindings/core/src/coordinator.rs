use crate::supervisor::Supervisor;
use allreduce_bindings::host::read_logs;
use allreduce_bindings::payload::{Transferable, block_of};
use allreduce_bindings::{Result, from_js, js, scenario, to_js};
use allreduce_playground::data::Inputs;
use allreduce_playground::execute::{Job, RunInfo};
use allreduce_playground::live;
use allreduce_playground::recording::Recording;
use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;

/// The part of a run that sees the whole scenario: it instructs the ranks and judges their results.
#[wasm_bindgen]
pub struct Coordinator {
    fields: Vec<(String, String)>,
    job: Job,
}

#[wasm_bindgen]
impl Coordinator {
    /// Plans a scenario, or refuses it.
    #[wasm_bindgen(constructor)]
    pub fn new(fields: js::Fields) -> Result<Coordinator> {
        let job = Job::new(scenario(fields.clone())?)?;
        Ok(Self { job, fields: from_js(fields)? })
    }

    /// See [`RunInfo`].
    #[wasm_bindgen(js_name = runInfo)]
    pub fn run_info(&self) -> Result<js::RunInfo> {
        to_js(&RunInfo::of(&self.job))
    }

    /// See [`live::Supervisor::new`].
    pub fn supervise(&self, hosts: usize) -> Supervisor {
        Supervisor(live::Supervisor::new(&self.job, hosts))
    }

    /// The scenario without any rank's row, for the ranks to read.
    #[wasm_bindgen(js_name = publicFields)]
    pub fn public_fields(&self) -> Result<js::Fields> {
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

    /// See [`Job::check`].
    pub fn check(&self, rank: usize, output: &ArrayBuffer) -> Result<js::Verdict> {
        to_js(&self.job.check(rank, &Transferable::over(output)))
    }

    /// See [`Recording::admit`].
    #[wasm_bindgen(js_name = admitToStage)]
    pub fn admit_to_stage(&self) -> Result<()> {
        Ok(Recording::admit(&self.job)?)
    }

    /// See [`Recording::of`]. There is a log from each host.
    pub fn recording(
        &self,
        logs: Vec<Uint8Array>,
        outputs: Vec<ArrayBuffer>,
    ) -> Result<js::Recording> {
        let outputs: Vec<_> = outputs.iter().map(|output| block_of(output)).collect();
        to_js(&Recording::of(&self.job, &read_logs(&logs)?, &outputs)?)
    }
}
