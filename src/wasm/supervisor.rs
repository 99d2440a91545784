use super::to_js;
use crate::live::{Fault, Supervisor};
use wasm_bindgen::prelude::*;

/// See [`Supervisor`].
#[wasm_bindgen(js_name = Supervisor)]
pub struct Watch(pub(super) Supervisor);

#[wasm_bindgen(js_class = Supervisor)]
impl Watch {
    /// Where each host's participants end.
    pub fn ends(&self) -> Vec<usize> {
        self.0.shares().map(|share| share.end).collect()
    }

    /// See [`Supervisor::sees_every_message`].
    #[wasm_bindgen(js_name = seesEveryMessage)]
    pub fn sees_every_message(&self) -> bool {
        self.0.sees_every_message()
    }

    /// See [`Supervisor::admit`]. There is a tensor on each line.
    pub fn admit(&self, tensors: &str) -> Result<(), JsValue> {
        Ok(self.0.admit(&tensors.lines().map(str::to_owned).collect::<Vec<_>>())?)
    }

    /// See [`Supervisor::hear`].
    pub fn hear(&mut self, host: usize, now: f64, is_activity: bool) {
        self.0.hear(host, now, is_activity);
    }

    /// See [`Supervisor::expect_activity`].
    #[wasm_bindgen(js_name = expectActivity)]
    pub fn expect_activity(&mut self, at: f64) {
        self.0.expect_activity(at);
    }

    /// See [`Supervisor::arrival`].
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

    /// See [`Supervisor::add`].
    pub fn add(&mut self, faults: &str) -> Result<(), JsValue> {
        Fault::parse_all(faults)?.into_iter().for_each(|fault| self.0.add(fault));
        Ok(())
    }

    /// See [`Supervisor::drops`].
    pub fn drops(&mut self, from: usize, to: usize, tick: usize) -> bool {
        self.0.drops((from, to), tick)
    }

    /// See [`Supervisor::lose`].
    pub fn lose(&mut self, participant: usize, now: f64, is_dead: bool) {
        self.0.lose(participant, now, is_dead);
    }

    /// See [`Supervisor::regain`].
    pub fn regain(&mut self, participant: usize, now: f64) {
        self.0.regain(participant, now);
    }

    /// See [`Supervisor::verdict`].
    pub fn verdict(&self, now: f64, is_running: bool) -> Result<JsValue, JsValue> {
        to_js(&self.0.verdict(now, is_running).as_deref())
    }
}
