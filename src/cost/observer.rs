use crate::schedule::{Send, Step};

/// Hears what happens as either model follows a schedule, with its time in seconds.
pub trait Observer {
    /// A step posts a send. Its token may be used again once the message has arrived.
    fn sent(&mut self, token: u32, from: usize, step: &Step, send: &Send, now: f64);
    /// A message has waited for all that it must, and sets out.
    fn started(&mut self, _token: u32, _now: f64) {}
    /// A message has arrived.
    fn arrived(&mut self, token: u32, now: f64);
    /// A participant combines what a step has received.
    fn combined(&mut self, _participant: usize, _start: f64, _end: f64) {}
    /// A participant has ended one lane's step at a tick.
    fn ended(&mut self, _participant: usize, _tick: usize, _now: f64) {}
}
