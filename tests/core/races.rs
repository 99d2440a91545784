//! Races in schedules with many lanes, where most ranks are cleared by their `after` alone.

use crate::support::*;
use allreduce_playground::execute::Program;
use allreduce_playground::msg;
use allreduce_playground::proof::{Kind, Proof, prove_program};
use allreduce_playground::schedule::{Buffer, Layout, Merge, Phase, Schedule, Span, Split, Step};
use std::collections::BTreeSet;
use std::rc::Rc;

/// An allreduce in which each chunk goes up one random tree and down another.
#[derive(Clone)]
struct Forest {
    chunks: usize,
    /// The steps of each lane of each rank. A rank has a lane to each rank up to `reach` on, and one from each as far back.
    steps: Vec<Vec<Vec<Step>>>,
}

impl Forest {
    fn new(
        ranks: usize,
        chunks: usize,
        reach: usize,
        below: &mut impl FnMut(usize) -> usize,
    ) -> Self {
        let mut steps = vec![vec![Vec::<Step>::new(); 2 * reach]; ranks];
        // For each chunk of each rank, the lane and the tick that its next use waits for.
        let mut latest = vec![vec![None; ranks]; chunks];
        for (level, merge) in (1..2 * ranks - 1).map(|level| (level, level < ranks)) {
            for (chunk, latest) in latest.iter_mut().enumerate() {
                // Counted from the root, sums go on to the end of the circle and results from its start.
                let way = below(reach.min(if merge { ranks - level } else { level + 1 - ranks }));
                let from = (chunk + if merge { level } else { level - way }) % ranks;
                let ends = [(from, way), ((from + way + 1) % ranks, reach + way)];
                let awaited =
                    ends.iter().filter_map(|&(rank, _)| latest[rank]).map(|(_, tick)| tick);
                let before = awaited.chain(steps[from][way].last().map(|step| step.tick));
                let tick = before.max().map_or(0, |tick| tick + 1);
                let [mut send, mut receive] = ends.map(|(rank, lane)| Step {
                    lane: way,
                    tick,
                    after: latest[rank].into_iter().filter(|&(other, _)| other != lane).collect(),
                    ..Step::default()
                });
                send.send(ends[1].0, Span::chunk(chunk));
                receive.receive(
                    from,
                    Span::chunk(chunk),
                    if merge { Merge::Append } else { Merge::Overwrite },
                );
                for ((rank, lane), step) in ends.into_iter().zip([send, receive]) {
                    steps[rank][lane].push(Step { lane, ..step });
                    // The sends of a result only read it, so they do not wait for each other.
                    if merge || rank != from {
                        latest[rank] = Some((lane, tick));
                    }
                }
            }
        }
        Self { chunks, steps }
    }

    /// Makes a step wait for less: for nothing, or for the tick before.
    fn loosen(&mut self, below: &mut impl FnMut(usize) -> usize) {
        let steps = self.steps.iter_mut().flatten().flatten();
        let mut waiting: Vec<_> = steps.filter(|step| !step.after.is_empty()).collect();
        let at = below(waiting.len());
        match (&mut waiting[at].after, below(2)) {
            (after, 0) => after.clear(),
            (after, _) => after[0].1 = after[0].1.saturating_sub(1),
        }
    }

    /// The same with two more lanes that only a message orders, so that no rank can be cleared alone.
    fn with_every_rank_watched(mut self) -> Self {
        let spare = Span::chunk(0).of(Buffer::SCRATCH);
        for (rank, lanes) in self.steps.iter_mut().enumerate() {
            let [mut send, mut receive] =
                [(); 2].map(|()| Step { lane: lanes.len(), ..Step::default() });
            send.send(rank, spare.clone());
            receive.receive(rank, spare.clone(), Merge::Overwrite);
            receive.lane += 1;
            lanes.extend([vec![send], vec![receive]]);
        }
        self
    }

    fn schedule(&self) -> (Schedule, Layout) {
        let (steps, split) = (Rc::new(self.steps.clone()), Split::Even(self.chunks));
        let ticks = steps.iter().flatten().flatten().map(|step| step.tick + 1).max().unwrap();
        let lane = |lane: usize| {
            let steps = steps.clone();
            vec![Phase::new(msg!("test"), ticks, 0, move |rank, tick, step| {
                let own = &steps[rank][lane];
                if let Ok(at) = own.binary_search_by_key(&tick, |step| step.tick) {
                    step.after.extend_from_slice(&own[at].after);
                    step.sends.extend_from_slice(&own[at].sends);
                    step.writes.extend_from_slice(&own[at].writes);
                }
            })]
        };
        let lanes = (0..steps[0].len()).map(lane).collect();
        let schedule = Schedule { lanes, ..Schedule::new(steps.len(), split.clone(), vec![]) };
        (
            schedule,
            Layout { split, slices: self.chunks as u64, slice_elements: 1, element_bytes: 4 },
        )
    }

    fn proof(&self) -> Proof {
        let (schedule, layout) = &self.schedule();
        prove_program(Program { schedule, layout, buffering: None, ids: None }).unwrap()
    }

    fn racing_ranks(&self) -> BTreeSet<usize> {
        let problems = self.proof().problems;
        problems.iter().filter(|problem| problem.kind == Kind::Race).map(|race| race.rank).collect()
    }
}

#[case]
fn clearing_a_rank_alone_hides_no_race() {
    let (seeds, mut racy) = (sized(200, 5000), 0);
    for seed in 0..seeds {
        let below = &mut random(seed);
        let mut forest = Forest::new(4 + below(4), 1 + below(5), 1 + below(3), below);
        assert!(forest.proof().correct, "seed {seed}");
        assert!(forest.clone().with_every_rank_watched().proof().correct, "seed {seed}");
        (0..=below(3)).for_each(|_| forest.loosen(below));
        let found = forest.racing_ranks();
        assert_eq!(found, forest.with_every_rank_watched().racing_ranks(), "seed {seed}");
        racy += u64::from(!found.is_empty());
    }
    assert!(racy > seeds / 4 && racy < seeds, "{racy} of {seeds} race");
}
