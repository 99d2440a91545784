//! A traced schedule in the terms that MPI and MSCCL files have: even chunks, and one buffer for a message.

use super::script::{Entry, Script};
use crate::base::error::Result;
use crate::schedule::{Buffer, Send, Source, Span, Split, Write};

impl Script {
    /// Whether it has neither listed lengths nor framing.
    pub fn is_plain(&self) -> bool {
        let entries = self.participants().into_iter().flatten();
        !matches!(self.rules[..], [Split::Listed(_)])
            && entries.flat_map(Entry::spans).all(|span| span.framing.is_none())
    }

    /// The same data flow without them. Overhead is left out, and a message from or to several buffers becomes several.
    pub(super) fn plain(mut self) -> Result<Self> {
        if self.is_plain() {
            return Ok(self);
        }
        let (senders, before) = (self.arranged()?.senders, self.ranks.clone());
        let split = Split::nested(self.rules.iter().cloned())?;
        let span_of = |places: &[(Buffer, usize)]| {
            let start = |chunk| split.start(split.units(), chunk) as usize;
            let units = |&(buffer, chunk): &(Buffer, usize)| {
                (start(chunk)..start(chunk + 1)).map(move |unit| (buffer, unit))
            };
            Span::gathered(places.iter().flat_map(units))
        };
        // The parts of a message, at its sender and at its receiver.
        let parts = |sent: &Span, received: &Span| -> Vec<[Span; 2]> {
            let ends = [sent.places(), received.places()];
            if !sent.is_scattered() && !received.is_scattered() {
                return vec![ends.map(|places| span_of(&places))];
            }
            let pairs: Vec<_> =
                ends[0].iter().zip(&ends[1]).map(|(&from, &to)| [from, to]).collect();
            let runs = pairs.chunk_by(|one, next| one.map(|end| end.0) == next.map(|end| end.0));
            runs.map(|run| {
                [0, 1].map(|end| span_of(&Vec::from_iter(run.iter().map(|pair| pair[end]))))
            })
            .collect()
        };
        let mut sends: Vec<Vec<Vec<Vec<Send>>>> = (before.iter())
            .map(|own| own.iter().map(|entry| vec![Vec::new(); entry.step.sends.len()]).collect())
            .collect();
        for (entry, senders) in self.ranks.iter_mut().flatten().zip(senders.iter().flatten()) {
            for (write, sender) in std::mem::take(&mut entry.step.writes).into_iter().zip(senders) {
                if let Source::Local(source) = &write.source {
                    let (source, span) = (span_of(&source.places()), span_of(&write.span.places()));
                    entry.step.writes.push(Write { source: Source::Local(source), span, ..write });
                } else if let Some(at) = sender {
                    let send = &before[at.participant][at.entry].step.sends[at.index];
                    for [sent, span] in parts(&send.span, &write.span) {
                        sends[at.participant][at.entry][at.index]
                            .push(Send { span: sent, ..*send });
                        entry.step.writes.push(Write { span, ..write.clone() });
                    }
                }
            }
        }
        for (entry, sends) in self.ranks.iter_mut().flatten().zip(sends.into_iter().flatten()) {
            (entry.step.sends, entry.lines) = (sends.concat(), Vec::new());
        }
        if matches!(split, Split::Listed(_)) {
            self.rules = vec![Split::Even(split.units() as usize)];
        }
        Ok(self)
    }
}
