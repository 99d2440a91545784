use serde::Serialize;

/// What a message and a combination cost, in both models of time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hardware {
    /// Seconds to start a message.
    pub alpha: f64,
    /// Bytes per second, one way.
    pub bandwidth: f64,
    /// Seconds per byte combined.
    pub gamma: f64,
}
