//! Phases made from other phases.

use super::{Merge, Phase, Send, Source, Step, Terms, Write};
use crate::base::msg::Msg;
use std::ops::Range;
use std::rc::Rc;

impl Phase {
    /// Runs the phase on some of the participants. `member` gives a participant's rank in the
    /// phase, if it has one, and `participant` is its inverse.
    #[must_use]
    pub fn among(
        self,
        member: impl Fn(usize) -> Option<usize> + Copy + 'static,
        participant: impl Fn(usize) -> usize + 'static,
    ) -> Self {
        let Self { program, busy, .. } = self;
        Self {
            program: Box::new(move |outer, tick, step| {
                if let Some(inner) = member(outer) {
                    program(inner, tick, step);
                    step.rename_peers(&participant);
                }
            }),
            busy: Box::new(move |outer| member(outer).map_or(0..0, &busy)),
            ..self
        }
    }

    /// Runs the phase on consecutive participants.
    #[must_use]
    pub fn on(self, group: Range<usize>) -> Self {
        let Range { start, end } = group;
        self.among(move |p| (start..end).contains(&p).then(|| p - start), move |r| r + start)
    }

    /// Runs the phase with `root` in the place of rank 0, and the others after it in a circle.
    #[must_use]
    pub fn rooted_at(self, root: usize, ranks: usize) -> Self {
        self.among(move |p| Some((p + ranks - root) % ranks), move |r| (r + root) % ranks)
    }

    /// Runs phases that use other participants or other chunks in the same steps. The first of the
    /// longest gives the name, the captions and the cost. There must be at least one.
    pub fn abreast(phases: Vec<Self>) -> Self {
        let phases: Rc<[Self]> = phases.into();
        let longest = (0..phases.len()).rev().max_by_key(|&at| phases[at].ticks).unwrap_or(0);
        let (Self { name, ticks, terms, .. }, all) = (&phases[longest], phases.clone());
        let messages = phases.iter().map(|phase| phase.messages).sum();
        let together = Self::new(name.clone(), *ticks, messages, move |participant, tick, step| {
            for phase in all.iter().filter(|phase| phase.busy(participant).contains(&tick)) {
                phase.fill(participant, tick, step);
            }
        });
        let is_steady = phases.len() == 1 && phases[0].is_steady;
        Self { terms: *terms, is_steady, ..together }
            .captioned(move |tick| phases[longest].caption(tick))
    }

    /// Runs phases one after another, as one.
    pub fn sequence(name: Msg, phases: Vec<Self>) -> Self {
        fn at(phases: &[Phase], mut tick: usize) -> (&Phase, usize) {
            let mut index = 0;
            while tick >= phases[index].ticks {
                tick -= phases[index].ticks;
                index += 1;
            }
            (&phases[index], tick)
        }
        let (terms, phases) = (Terms::of(&phases), Rc::<[Self]>::from(phases));
        let (ticks, all) = (phases.iter().map(|phase| phase.ticks).sum(), phases.clone());
        let messages = phases.iter().map(|phase| phase.messages).sum();
        let whole = Self::new(name, ticks, messages, move |participant, tick, step| {
            let (phase, tick) = at(&all, tick);
            if phase.busy(participant).contains(&tick) {
                phase.fill(participant, tick, step);
            }
        });
        let is_steady = phases.len() == 1 && phases[0].is_steady;
        Self { terms, is_steady, ..whole }.captioned(move |tick| {
            let (phase, tick) = at(&phases, tick);
            phase.caption(tick)
        })
    }

    /// Has every send name a network card.
    #[must_use]
    pub fn on_card(self, card: usize) -> Self {
        let Self { program, .. } = self;
        let program = Box::new(move |participant, tick, step: &mut Step| {
            program(participant, tick, step);
            step.sends.iter_mut().for_each(|send| send.card = Some(card));
        });
        Self { program, ..self }
    }

    /// Has every step apply its receives as they arrive. They must all combine.
    #[must_use]
    pub fn in_arrival_order(self) -> Self {
        let Self { program, .. } = self;
        let program = Box::new(move |participant, tick, step: &mut Step| {
            program(participant, tick, step);
            step.in_arrival_order = step.writes.len() > 1;
        });
        Self { program, ..self }
    }

    /// Puts some words before each caption.
    #[must_use]
    pub fn introduced(self, words: Msg) -> Self {
        let Self { caption, .. } = self;
        Self {
            caption: Box::new(move |tick| Msg::joined([words.clone(), caption(tick)], "")),
            ..self
        }
    }

    /// The same messages backwards, in time and in direction, merged on arrival. That turns a
    /// broadcast into a reduce, an allgather into a reduce-scatter and a scatter into a gather.
    #[must_use]
    pub fn mirrored(self, name: Msg, merge: Merge) -> Self {
        let Self { program, busy, ticks, terms, .. } = self;
        let combined = if merge == Merge::Overwrite { 0.0 } else { terms.sent };
        Self {
            name,
            terms: Terms { combined, ..terms },
            program: Box::new(move |participant, tick, step| {
                program(participant, ticks - 1 - tick, step);
                let receives = step.writes.len();
                for Send { to: from, tag, span, .. } in step.sends.drain(..) {
                    step.writes.push(Write { source: Source::Message { from, tag }, span, merge });
                }
                for Write { source, span, .. } in step.writes.drain(..receives) {
                    if let Source::Message { from: to, tag } = source {
                        step.sends.push(Send { to, tag, span, card: None });
                    }
                }
            }),
            busy: Box::new(move |participant| {
                let Range { start, end } = busy(participant);
                ticks - end.min(ticks)..ticks - start.min(ticks)
            }),
            ..self
        }
    }

    /// Lets `edit` change each step, including the steps in which `woken` would be idle.
    pub(super) fn edited(
        self,
        woken: usize,
        edit: impl Fn(usize, usize, &mut Step) + 'static,
    ) -> Self {
        let Self { program, busy, ticks, .. } = self;
        let busy = Rc::new(busy);
        let was_busy = busy.clone();
        Self {
            program: Box::new(move |participant, tick, step| {
                if was_busy(participant).contains(&tick) {
                    program(participant, tick, step);
                }
                edit(participant, tick, step);
            }),
            busy: Box::new(
                move |participant| if participant == woken { 0..ticks } else { busy(participant) },
            ),
            is_steady: false,
            ..self
        }
    }

    /// Each step as two. `keep(participant, is_second, step)` takes out what belongs to the other.
    #[must_use]
    pub fn in_two_turns(self, keep: impl Fn(usize, bool, &mut Step) + 'static) -> Self {
        let Self { program, busy, caption, .. } = self;
        Self {
            ticks: 2 * self.ticks,
            is_steady: false,
            program: Box::new(move |participant, tick, step| {
                program(participant, tick / 2, step);
                keep(participant, tick % 2 == 1, step);
            }),
            busy: Box::new(move |participant| {
                2 * busy(participant).start..2 * busy(participant).end
            }),
            caption: Box::new(move |tick| caption(tick / 2)),
            ..self
        }
    }

    /// Each step as its sends, and then its receives.
    pub(super) fn sending_first(self) -> Self {
        let turns =
            self.in_two_turns(
                |_, is_second, step| {
                    if is_second { step.sends.clear() } else { step.writes.clear() }
                },
            );
        let caption = turns.caption;
        let caption = Box::new(move |tick: usize| match tick % 2 {
            0 => msg!("each rank sends, and does not receive until its sends have ended."),
            _ => caption(tick),
        });
        Self { caption, ..turns }
    }
}
