use super::Step;
use crate::base::msg::Msg;

use std::ops::Range;

/// What lies on a critical path, in multiples of the textbook model's constants.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terms {
    /// Messages started: multiples of α.
    pub startups: f64,
    /// Vectors sent: multiples of S/W.
    pub sent: f64,
    /// Vectors combined: multiples of Sγ.
    pub combined: f64,
}

impl Terms {
    /// The sum over the phases that have steps.
    pub fn of(phases: &[Phase]) -> Self {
        phases.iter().filter(|phase| phase.ticks > 0).fold(Self::default(), |sum, phase| Self {
            startups: sum.startups + phase.terms.startups,
            sent: sum.sent + phase.terms.sent,
            combined: sum.combined + phase.terms.combined,
        })
    }
}

type Program = dyn Fn(usize, usize, &mut Step);

/// A named run of steps, such as "reduce-scatter". Steps are computed when they are asked for.
pub struct Phase {
    /// Its name in costs, captions and the timeline.
    pub name: Msg,
    /// Its length on the step clock.
    pub ticks: usize,
    /// The messages of all participants, empty ones included.
    pub messages: u64,
    /// Its closed-form cost.
    pub terms: Terms,
    /// Whether a participant's steps differ only in which chunks they move, and wait for no other lane.
    pub is_steady: bool,
    pub(super) program: Box<Program>,
    pub(super) busy: Box<dyn Fn(usize) -> Range<usize>>,
    pub(super) caption: Box<dyn Fn(usize) -> Msg>,
}

impl Phase {
    /// A phase in which `program(participant, tick, step)` fills in each step. Ticks count from 0.
    pub fn new(
        name: Msg,
        ticks: usize,
        messages: u64,
        program: impl Fn(usize, usize, &mut Step) + 'static,
    ) -> Self {
        Self::boxed(name, ticks, messages, Box::new(program))
    }

    // Apart from the generic functions, whose bodies are copied for each closure.
    #[inline(never)]
    fn boxed(name: Msg, ticks: usize, messages: u64, program: Box<Program>) -> Self {
        Self {
            name,
            ticks,
            messages,
            terms: Terms::default(),
            is_steady: false,
            program,
            busy: Box::new(move |_| 0..ticks),
            caption: Box::new(|_| Msg::empty()),
        }
    }

    /// States its critical path: messages started, vectors sent and vectors combined.
    #[must_use]
    #[inline(never)]
    pub fn costing(self, startups: usize, sent: f64, combined: f64) -> Self {
        Self { terms: Terms { startups: startups as f64, sent, combined }, ..self }
    }

    /// Says in one sentence, which follows the phase's name, what happens at each tick.
    #[must_use]
    pub fn captioned(self, caption: impl Fn(usize) -> Msg + 'static) -> Self {
        self.with_caption(Box::new(caption))
    }

    #[inline(never)]
    fn with_caption(self, caption: Box<dyn Fn(usize) -> Msg>) -> Self {
        Self { caption, ..self }
    }

    /// Gives the only ticks at which a participant acts, so that readers skip the rest.
    #[must_use]
    pub fn busy_during(self, busy: impl Fn(usize) -> Range<usize> + 'static) -> Self {
        self.with_busy(Box::new(busy))
    }

    #[inline(never)]
    fn with_busy(self, busy: Box<dyn Fn(usize) -> Range<usize>>) -> Self {
        Self { busy, ..self }
    }

    /// States that a participant's steps all have the same peers, merges and numbers of chunks.
    #[must_use]
    pub fn steady(mut self) -> Self {
        self.is_steady = true;
        self
    }

    /// The same steps under another name.
    #[must_use]
    pub fn named(self, name: Msg) -> Self {
        Self { name, ..self }
    }

    /// The sentence for a tick.
    pub fn caption(&self, tick: usize) -> Msg {
        (self.caption)(tick)
    }

    pub(super) fn busy(&self, participant: usize) -> Range<usize> {
        let busy = (self.busy)(participant);
        busy.start..busy.end.min(self.ticks)
    }

    pub(super) fn fill(&self, participant: usize, tick: usize, step: &mut Step) {
        (self.program)(participant, tick, step);
    }
}
