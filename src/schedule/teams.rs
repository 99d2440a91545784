//! One phase run by many teams at once, each on its own part of the vector.

use super::{Phase, Source, Span, Step, Terms};
use std::rc::Rc;

/// Equally large teams of participants. Nobody is in two.
pub struct Teams {
    size: usize,
    /// Team after team.
    members: Vec<usize>,
    /// Each participant's position in `members`.
    positions: Vec<u32>,
    /// The first chunk of each team's part.
    parts: Vec<usize>,
}

const NONE: u32 = u32::MAX;

impl Teams {
    /// A team for each of `parts`, which is the first chunk that it works on.
    pub fn new(members: Vec<usize>, parts: Vec<usize>) -> Rc<Self> {
        let mut positions = vec![NONE; members.iter().max().map_or(0, |last| last + 1)];
        for (position, &member) in members.iter().enumerate() {
            positions[member] = position as u32;
        }
        Rc::new(Self { size: members.len() / parts.len(), members, positions, parts })
    }

    /// A participant's team, and its number in it.
    fn place(&self, participant: usize) -> Option<(usize, usize)> {
        let position = *self.positions.get(participant).filter(|&&at| at != NONE)? as usize;
        Some((position / self.size, position % self.size))
    }
}

impl Phase {
    /// Has block i stand for the block of a lone team's member i. A block is `per_block` chunks, and no
    /// range of the phase's messages may leave one.
    #[must_use]
    pub fn with_blocks_of(self, team: &Rc<Teams>, per_block: usize) -> Self {
        let Self { program, .. } = self;
        let team = team.clone();
        let program = Box::new(move |participant, tick, step: &mut Step| {
            program(participant, tick, step);
            let sent = step.sends.iter_mut().map(|send| &mut send.span);
            let spans = sent.chain(step.writes.iter_mut().map(|write| &mut write.span));
            for range in spans.flat_map(|span| &mut span.ranges) {
                let start =
                    team.members[range.start / per_block] * per_block + range.start % per_block;
                *range = start..start + range.len();
            }
        });
        Self { program, ..self }
    }

    /// Has each team run the phase. One of its chunks stands for `stretch` of the vector's, and a
    /// team's part is a `share` of the vector.
    #[must_use]
    pub fn in_teams(self, teams: &Rc<Teams>, stretch: usize, share: f64) -> Self {
        let Self { program, busy, terms, .. } = self;
        let (teams, same) = (teams.clone(), teams.clone());
        Self {
            messages: self.messages * teams.parts.len() as u64,
            terms: Terms { sent: terms.sent * share, combined: terms.combined * share, ..terms },
            program: Box::new(move |participant, tick, step| {
                let Some((team, member)) = teams.place(participant) else { return };
                program(member, tick, step);
                step.rename_peers(|peer| teams.members[team * teams.size + peer]);
                let stretched = |chunk| teams.parts[team] + chunk * stretch;
                let widen = |span: &mut Span| {
                    span.ranges
                        .iter_mut()
                        .for_each(|range| *range = stretched(range.start)..stretched(range.end));
                };
                step.sends.iter_mut().for_each(|send| widen(&mut send.span));
                for write in &mut step.writes {
                    widen(&mut write.span);
                    if let Source::Local(span) = &mut write.source {
                        widen(span);
                    }
                }
            }),
            busy: Box::new(move |participant| {
                same.place(participant).map_or(0..0, |(_, member)| busy(member))
            }),
            ..self
        }
    }
}
