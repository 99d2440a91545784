use allreduce_bindings::{Result, js, to_js};
use allreduce_playground::execute::Fault;
use allreduce_playground::live;
use wasm_bindgen::prelude::*;

/// See [`live::Supervisor`].
#[wasm_bindgen]
pub struct Supervisor(pub(crate) live::Supervisor);

#[wasm_bindgen]
impl Supervisor {
    /// Where each host's participants end.
    pub fn ends(&self) -> Vec<usize> {
        self.0.shares().map(|share| share.end).collect()
    }

    /// See [`live::Supervisor::sees_every_message`].
    #[wasm_bindgen(js_name = seesEveryMessage)]
    pub fn sees_every_message(&self) -> bool {
        self.0.sees_every_message()
    }

    /// See [`live::Supervisor::admit`].
    pub fn admit(&self, tensors: Vec<String>) -> Result<()> {
        Ok(self.0.admit(&tensors)?)
    }

    /// See [`live::Supervisor::hear`].
    pub fn hear(&mut self, host: usize, now: f64, is_activity: bool) {
        self.0.hear(host, now, is_activity);
    }

    /// See [`live::Supervisor::expect_activity`].
    #[wasm_bindgen(js_name = expectActivity)]
    pub fn expect_activity(&mut self, at: f64) {
        self.0.expect_activity(at);
    }

    /// See [`live::Supervisor::arrival`].
    pub fn arrival(
        &mut self,
        from: usize,
        to: usize,
        bytes: f64,
        now: f64,
        chance: f64,
        least: f64,
    ) -> f64 {
        self.0.arrival((from, to), bytes as u64, now, chance, least)
    }

    /// See [`live::Supervisor::add`].
    pub fn add(&mut self, faults: &str) -> Result<()> {
        Fault::parse_all(faults)?.into_iter().for_each(|fault| self.0.add(fault));
        Ok(())
    }

    /// See [`live::Supervisor::drops`].
    pub fn drops(&mut self, from: usize, to: usize, tick: usize) -> bool {
        self.0.drops((from, to), tick)
    }

    /// See [`live::Supervisor::lose`].
    pub fn lose(&mut self, participant: usize, now: f64, is_dead: bool) {
        self.0.lose(participant, now, is_dead);
    }

    /// See [`live::Supervisor::regain`].
    pub fn regain(&mut self, participant: usize, now: f64) {
        self.0.regain(participant, now);
    }

    /// See [`live::Supervisor::verdict`].
    pub fn verdict(&self, now: f64, is_running: bool) -> Result<Option<js::ErrorInfo>> {
        self.0.verdict(now, is_running).as_deref().map(to_js).transpose()
    }
}
