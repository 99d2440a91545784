//! One schedule, run by several groups of ranks at once.

use super::{Goal, Phase, Schedule, Step, Teams};
use std::rc::Rc;

impl Schedule {
    /// A copy for each group of `members`, which lists them group after group. It is only fit to be timed.
    ///
    /// `card(group, card)` is the NIC that a copy's send names, and `tier` where a reducing switch sits.
    #[must_use]
    pub fn in_groups(
        mut self,
        members: &[usize],
        card: impl Fn(usize, usize) -> usize + 'static,
        tier: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let (ranks, groups) = (members.len(), members.len() / self.ranks);
        let (mut participants, mut on_switches) = (Vec::new(), Vec::new());
        for group in members.chunks(self.ranks) {
            participants.extend_from_slice(group);
            for helper in 0..self.helpers {
                let seat = self.on_switches.get(helper).copied().flatten();
                participants.push(ranks + on_switches.len());
                on_switches.push(seat.and_then(|(own, rank)| Some((tier(own)?, group[rank]))));
            }
        }
        let mut group_of = vec![0; participants.len()];
        for (position, &participant) in participants.iter().enumerate() {
            group_of[participant] = position / self.participants();
        }
        let card = Rc::new(move |participant: usize, own| card(group_of[participant], own));
        let teams = Teams::new(participants, vec![0; groups]);
        self.edit_phases(|_, phase| {
            let (phase, card) = (phase.in_teams(&teams, 1, 1.0), card.clone());
            let program = phase.program;
            let program = Box::new(move |participant, tick, step: &mut Step| {
                program(participant, tick, step);
                for send in &mut step.sends {
                    send.card = send.card.map(|own| card(participant, own));
                }
            });
            Phase { program, ..phase }
        });
        Self {
            ranks,
            helpers: on_switches.len(),
            on_switches,
            goal: Goal::allreduce(ranks),
            scattered_chunks: self.scattered_chunks * groups as u64,
            ..self
        }
    }
}
