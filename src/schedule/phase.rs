use super::Step;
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

type Program = dyn Fn(usize, usize, &mut Step);

/// A named run of steps, such as "reduce-scatter". Steps are computed when they are asked for.
pub struct Phase {
    /// Its name in costs, captions and the timeline.
    pub name: &'static str,
    /// Its length on the step clock.
    pub ticks: usize,
    /// The messages of all participants, empty ones included.
    pub messages: u64,
    /// Its closed-form cost.
    pub terms: Terms,
    program: Box<Program>,
    busy: Box<dyn Fn(usize) -> Range<usize>>,
    caption: Box<dyn Fn(usize) -> String>,
}

impl Phase {
    /// A phase in which `program(participant, tick, step)` fills in each step. Ticks count from 0.
    pub fn new(
        name: &'static str,
        ticks: usize,
        messages: u64,
        program: impl Fn(usize, usize, &mut Step) + 'static,
    ) -> Self {
        Self {
            name,
            ticks,
            messages,
            terms: Terms::default(),
            program: Box::new(program),
            busy: Box::new(move |_| 0..ticks),
            caption: Box::new(|_| String::new()),
        }
    }

    /// States its critical path: messages started, vectors sent and vectors combined.
    #[must_use]
    pub fn costing(self, startups: usize, sent: f64, combined: f64) -> Self {
        Self { terms: Terms { startups: startups as f64, sent, combined }, ..self }
    }

    /// Says in one sentence, which follows the phase's name, what happens at each tick.
    #[must_use]
    pub fn captioned(self, caption: impl Fn(usize) -> String + 'static) -> Self {
        Self { caption: Box::new(caption), ..self }
    }

    /// Gives the only ticks at which a participant acts, so that readers skip the rest.
    #[must_use]
    pub fn busy_during(self, busy: impl Fn(usize) -> Range<usize> + 'static) -> Self {
        Self { busy: Box::new(busy), ..self }
    }

    /// The same steps under another name.
    #[must_use]
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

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

    /// Runs `other`, whose participants are all different ones, at the same time.
    /// The longer of the two gives the cost.
    #[must_use]
    pub fn beside(self, other: Self) -> Self {
        let (name, ticks) = (self.name, self.ticks.max(other.ticks));
        let terms = if self.ticks >= other.ticks { self.terms } else { other.terms };
        let both = Self::new(
            name,
            ticks,
            self.messages + other.messages,
            move |participant, tick, step| {
                for phase in [&self, &other] {
                    if phase.busy(participant).contains(&tick) {
                        phase.fill(participant, tick, step);
                    }
                }
            },
        );
        Self { terms, ..both }
    }

    /// The sentence for a tick.
    pub fn caption(&self, tick: usize) -> String {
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
