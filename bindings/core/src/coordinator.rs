use crate::supervisor::Supervisor;
use allreduce_bindings::host::read_logs;
use allreduce_bindings::payload::{Transferable, block_of};
use allreduce_bindings::{Result, js, scenario, to_js};
use allreduce_playground::data::Inputs;
use allreduce_playground::execute::Job;
use allreduce_playground::live::{self, RunInfo};
use allreduce_playground::recording::Recording;
use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;

/// The part of a run that sees the whole scenario: it instructs the ranks and judges their results.
#[wasm_bindgen]
pub struct Coordinator {
    prepared: js::Prepared,
    job: Job,
}

#[wasm_bindgen]
impl Coordinator {
    /// Plans a scenario, or rejects it.
    #[wasm_bindgen(constructor)]
    pub fn new(prepared: &js::Prepared) -> Result<Coordinator> {
        Ok(Self { job: scenario(prepared)?.job()?, prepared: prepared.clone() })
    }

    /// See [`RunInfo`].
    #[wasm_bindgen(js_name = runInfo)]
    pub fn run_info(&self) -> Result<js::RunInfo> {
        to_js(&RunInfo::of(&self.job))
    }

    /// See [`live::Supervisor::new`].
    pub fn supervise(&self, hosts: usize) -> Result<Supervisor> {
        self.job.admit_to_hosts(hosts)?;
        Ok(Supervisor(live::Supervisor::new(&self.job, hosts)))
    }

    /// The scenario without any rank's row, for the ranks to read.
    #[wasm_bindgen(js_name = withoutRows)]
    pub fn without_rows(&self) -> Result<js::Prepared> {
        let mut fields = self.prepared.pairs()?;
        if let Inputs::Rows(_) = self.job.inputs {
            fields.retain(|(key, _)| key != "inputs");
            fields.push(("ranks".into(), self.job.setup.ranks.to_string()));
            fields.push(("count".into(), self.job.layout.elements().to_string()));
        }
        self.prepared.with_pairs(&fields)
    }

    /// The row of `rank`, where the scenario gives rows.
    pub fn row(&self, rank: usize) -> Option<Vec<u8>> {
        let Inputs::Rows(rows) = &self.job.inputs else { return None };
        rows.get(rank).map(|row| row.to_vec())
    }

    /// See [`Job::check`].
    pub fn check(&self, rank: usize, output: &ArrayBuffer) -> Result<js::Verdict> {
        to_js(&self.job.check(rank, &Transferable::over(output.into())))
    }

    /// See [`Recording::check_limits`].
    #[wasm_bindgen(js_name = admitToStage)]
    pub fn admit_to_stage(&self) -> Result<()> {
        Ok(Recording::check_limits(&self.job)?)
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
