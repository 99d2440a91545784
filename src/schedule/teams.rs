//! One phase run by many teams at once, each on its own part of the vector.

use super::{Owners, Phase, Terms};
use std::rc::Rc;

/// Equally large teams of participants. Nobody is in two.
pub struct Teams {
    size: usize,
    /// Team after team.
    members: Rc<[usize]>,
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
        Rc::new(Self {
            size: members.len() / parts.len(),
            members: members.into(),
            positions,
            parts,
        })
    }

    /// The members, team after team, as the owners of a block each.
    pub fn owners(&self) -> Owners {
        Owners::single(self.members.clone())
    }

    /// A participant's team, and its number in it.
    fn place(&self, participant: usize) -> Option<(usize, usize)> {
        let position = *self.positions.get(participant).filter(|&&at| at != NONE)? as usize;
        Some((position / self.size, position % self.size))
    }
}

impl Phase {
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
                step.edit_spans(|span| {
                    for range in &mut span.ranges {
                        *range = stretched(range.start)..stretched(range.end);
                    }
                });
            }),
            busy: Box::new(move |participant| {
                same.place(participant).map_or(0..0, |(_, member)| busy(member))
            }),
            ..self
        }
    }
}
