//! What a rank reports of its own run, for the stage to animate.

use crate::schedule::{Buffer, Overhead};
use serde::{Deserialize, Serialize};

/// A look into one chunk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ChunkPreview {
    /// Its first few elements.
    Values(Vec<String>),
    /// The ranks in it, in the order combined, and the chunk that their inputs all started in.
    Ranks(Vec<u32>, Option<usize>),
}

/// What a rank did with some chunks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// It held them at the start.
    Held,
    /// It sent them.
    Sent {
        /// The receiver.
        to: usize,
        /// The tag.
        tag: usize,
        /// The network card that the send names.
        card: Option<usize>,
        /// What travels with the chunks.
        overhead: Overhead,
    },
    /// It wrote to them.
    Wrote {
        /// The sender and tag of the message, unless the data was its own.
        from: Option<(usize, usize)>,
        /// Whether it combined, rather than overwrote.
        combined: bool,
    },
}

/// One line of a rank's log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The step's place on the step clock.
    pub tick: usize,
    /// The step's lane.
    pub lane: usize,
    /// What was done.
    pub what: Action,
    /// The chunks that it was done to, with their buffers and what they held afterwards.
    pub chunks: Vec<(Buffer, usize, ChunkPreview)>,
}
