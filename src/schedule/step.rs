use super::{Layout, Span};
use serde::{Deserialize, Serialize};

/// What happens to the chunks that data is written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Merge {
    /// They become the incoming data.
    Overwrite,
    /// They become own ⊕ incoming.
    Append,
    /// They become incoming ⊕ own.
    Prepend,
}

impl Merge {
    /// The combination that puts the lower rank's data on the left, and so keeps rank order.
    pub fn in_rank_order(own: usize, peer: usize) -> Self {
        if own < peer { Self::Append } else { Self::Prepend }
    }
}

/// A message to post.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Send {
    /// The receiver.
    pub to: usize,
    /// Messages match first in, first out per sender, receiver and tag.
    pub tag: usize,
    /// The chunks to send, as they are before the step.
    pub span: Span,
    /// The network card to use at both ends, modulo their number, rather than each rank's own.
    pub card: Option<usize>,
}

/// Where written data comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The next message of a sender with a tag.
    Message {
        /// The sender.
        from: usize,
        /// The tag.
        tag: usize,
    },
    /// Other chunks of the same participant.
    Local(Span),
}

/// A receive, or a local copy or combination.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Write {
    /// Where the data comes from.
    pub source: Source,
    /// The chunks that change.
    pub span: Span,
    /// How they change.
    pub merge: Merge,
}

/// The first lane that a step with this [`Step::after`] still waits for. `next_tick(lane)` is the
/// tick of the step that a lane is at, or `usize::MAX` once it has ended.
#[inline(always)]
pub fn awaited_lane(after: &[(usize, usize)], next_tick: impl Fn(usize) -> usize) -> Option<usize> {
    after.iter().find(|&&(lane, tick)| next_tick(lane) <= tick).map(|&(lane, _)| lane)
}

/// Sends and receives that are posted together and end together, like `MPI_Waitall`.
///
/// Sends read the state from before the step. Writes are applied in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// The lane that the step is in, which is also its messages' default tag.
    pub lane: usize,
    /// Its phase's position in the lane.
    pub phase: usize,
    /// Its place on the step clock.
    pub tick: usize,
    /// `(lane, tick)`: it starts once that lane of the same participant is past that tick.
    pub after: Vec<(usize, usize)>,
    /// What it sends.
    pub sends: Vec<Send>,
    /// What it receives, copies and combines.
    pub writes: Vec<Write>,
    /// Whether its receives are applied as they arrive, rather than in order.
    pub in_arrival_order: bool,
}

impl Step {
    /// Sends `span` to `to`.
    pub fn send(&mut self, to: usize, span: Span) {
        self.sends.push(Send { to, tag: self.lane, span, card: None });
    }

    /// Receives from `from` into `span`.
    pub fn receive(&mut self, from: usize, span: Span, merge: Merge) {
        self.writes.push(Write { source: Source::Message { from, tag: self.lane }, span, merge });
    }

    /// Copies or combines the participant's own `source` into `span`.
    pub fn local(&mut self, source: Span, span: Span, merge: Merge) {
        self.writes.push(Write { source: Source::Local(source), span, merge });
    }

    /// The sender and the tag of each of its receives.
    pub fn receives(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.writes.iter().filter_map(|write| match write.source {
            Source::Message { from, tag } => Some((from, tag)),
            Source::Local(_) => None,
        })
    }

    /// Whether the step does nothing.
    pub fn is_idle(&self) -> bool {
        self.sends.is_empty() && self.writes.is_empty() && self.after.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.after.clear();
        self.sends.clear();
        self.writes.clear();
        self.in_arrival_order = false;
    }

    pub(super) fn drop_empty(&mut self, layout: &Layout) {
        self.sends.retain(|send| layout.elements_in(&send.span) > 0);
        self.writes.retain(|write| layout.elements_in(&write.span) > 0);
    }

    pub(super) fn edit_spans(&mut self, edit: impl Fn(&mut Span)) {
        self.sends.iter_mut().for_each(|send| edit(&mut send.span));
        for write in &mut self.writes {
            edit(&mut write.span);
            if let Source::Local(span) = &mut write.source {
                edit(span);
            }
        }
    }

    pub(super) fn rename_peers(&mut self, rename: impl Fn(usize) -> usize) {
        for send in &mut self.sends {
            send.to = rename(send.to);
        }
        for write in &mut self.writes {
            if let Source::Message { from, .. } = &mut write.source {
                *from = rename(*from);
            }
        }
    }
}
