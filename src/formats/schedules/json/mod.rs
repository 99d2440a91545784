//! Our own schedule format, which docs/schedules.md describes.

mod error;
mod hand;
mod read;
mod write;

pub use hand::HandSchedule;
pub use read::read;
pub use write::write;

use crate::schedule::SendMode;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "allreduce-schedule";
/// The version of a file that has nothing from a later one.
const VERSION: u64 = 1;
/// It adds listed lengths, and the framing of messages.
const NEWEST_VERSION: u64 = 2;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
struct File {
    format: String,
    version: u64,
    #[serde(skip_serializing_if = "is_default")]
    collective: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    root: usize,
    #[serde(skip_serializing_if = "is_default")]
    first_group: Option<usize>,
    chunks: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    split: Vec<Rule>,
    #[serde(skip_serializing_if = "is_default")]
    cut_axis: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    sends_empty: bool,
    #[serde(skip_serializing_if = "is_default")]
    equal_chunks: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    helpers: Vec<Helper>,
    ranks: Vec<Vec<Step>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Rule {
    Even(usize),
    RoundedUp(usize),
    Halved(usize),
    Lengths(Vec<u32>),
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Helper {
    #[serde(skip_serializing_if = "is_default")]
    switch: Option<(usize, usize)>,
    steps: Vec<Step>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Step {
    #[serde(skip_serializing_if = "is_default")]
    phase: Option<String>,
    at: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    lane: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    after: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    arrival_order: bool,
    ops: Vec<Op>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OpKind {
    #[default]
    Send,
    Recv,
    Add,
    Copy,
    Combine,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Op {
    op: OpKind,
    #[serde(skip_serializing_if = "is_default")]
    peer: Option<usize>,
    chunks: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "is_default")]
    of: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    buffer: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    buffers: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    padding: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    header: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    mode: SendMode,
    #[serde(skip_serializing_if = "is_default")]
    from: Option<Place>,
    #[serde(default, skip_serializing_if = "is_default")]
    tag: usize,
    #[serde(skip_serializing_if = "is_default")]
    card: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    incoming_first: bool,
    #[serde(skip_serializing_if = "is_default")]
    line: Option<usize>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Place {
    chunks: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "is_default")]
    of: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    buffer: usize,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
