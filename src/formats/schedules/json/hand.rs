//! The schedule files that the lab's board can show: whole chunks that move to the same chunk of another rank.

use super::{FORMAT, File, Op, OpKind, Step, VERSION};
use crate::schedule::Collective;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What the receiver does with a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Receipt {
    /// It combines the chunk with its own.
    Add,
    /// It overwrites its own.
    Recv,
}

/// One chunk on its way from one rank to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HandTransfer {
    /// The step, from 1.
    pub at: usize,
    /// The sender.
    pub from: usize,
    /// The receiver.
    pub to: usize,
    /// The chunk, which is the same at both ends.
    pub chunk: usize,
    /// What the receiver does.
    pub op: Receipt,
}

/// A schedule that is built by hand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HandSchedule {
    /// The number of ranks.
    pub ranks: usize,
    /// The number of chunks.
    pub chunks: usize,
    /// The messages. A rank applies those of one step in this order.
    pub transfers: Vec<HandTransfer>,
}

impl HandSchedule {
    /// The schedule in a file of up to `most` ranks and chunks, unless the board would lose some of what it says.
    pub fn read(text: &str, most: usize) -> Option<Self> {
        let file: File = serde_json::from_str(text).ok()?;
        let (ranks, chunks) = (file.ranks.len(), file.chunks?);
        if ranks.max(chunks) > most {
            return None;
        }
        let mut transfers = Vec::new();
        for (to, steps) in file.ranks.iter().enumerate() {
            for (at, op) in steps.iter().flat_map(|step| step.ops.iter().map(|op| (step.at, op))) {
                let receipt = match op.op {
                    OpKind::Add => Receipt::Add,
                    OpKind::Recv => Receipt::Recv,
                    _ => continue,
                };
                transfers.push(HandTransfer {
                    at: at.filter(|&at| at > 0)?,
                    from: op.peer.filter(|&from| from < ranks)?,
                    to,
                    chunk: *op.chunks.as_ref()?.first().filter(|&&chunk| chunk < chunks)?,
                    op: receipt,
                });
            }
        }
        let schedule = Self { ranks, chunks, transfers };
        (schedule.file() == normalised(file)).then_some(schedule)
    }

    /// The text of its schedule file.
    pub fn write(&self) -> String {
        serde_json::to_string(&self.file()).expect("a schedule file has only text as keys") + "\n"
    }

    fn file(&self) -> File {
        let steps_of = |rank: usize| {
            let mut ops = BTreeMap::<usize, Vec<Op>>::new();
            for &HandTransfer { at, from, to, chunk, op } in &self.transfers {
                let receive = if op == Receipt::Add { OpKind::Add } else { OpKind::Recv };
                for (own, op, peer) in [(from, OpKind::Send, to), (to, receive, from)] {
                    if own == rank {
                        let (peer, chunks) = (Some(peer), Some(vec![chunk]));
                        ops.entry(at).or_default().push(Op { op, peer, chunks, ..Op::default() });
                    }
                }
            }
            ops.into_iter().map(|(at, ops)| Step { at: Some(at), ops, ..Step::default() }).collect()
        };
        normalised(File {
            format: FORMAT.into(),
            version: VERSION,
            chunks: Some(self.chunks),
            ranks: (0..self.ranks).map(steps_of).collect(),
            ..File::default()
        })
    }
}

/// The same file without what makes no difference to its meaning.
fn normalised(mut file: File) -> File {
    file.collective.take_if(|name| name == Collective::Allreduce.as_ref());
    for steps in &mut file.ranks {
        steps.retain(|step| !step.ops.is_empty());
        // Sends start together, so only their order to one peer counts. The other operations are applied in order.
        for step in steps {
            step.ops
                .sort_by_key(|op| if op.op == OpKind::Send { op.peer } else { Some(usize::MAX) });
        }
    }
    file
}
