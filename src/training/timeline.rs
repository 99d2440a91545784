//! A program played against the times of its collectives.

use super::program::{Instruction, Program, Request};
use super::{Cargo, Group, Job, Work};

/// When a request is issued, starts and ends.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub ready: f64,
    pub start: f64,
    pub end: f64,
}

/// A step as a punctual GPU sees it.
#[derive(Default)]
pub struct Timeline {
    pub seconds: f64,
    pub requests: Vec<Times>,
    pub work: Vec<Work>,
    pub waits: Vec<[f64; 2]>,
    /// The time spent waiting for each [`Cargo`].
    pub waited_for: [f64; 3],
    /// How far the latest rank is still behind. Each wait lets it catch up.
    lag: f64,
}

impl Timeline {
    /// `lengths` has the time of each request, and one rank starts `late` seconds after the others.
    pub fn of(program: &Program, lengths: &[f64], late: f64) -> Self {
        let mut line = Self { lag: late, ..Self::default() };
        let (mut free_from, mut is_unbroken) = ([0.0f64; 3], false);
        for &instruction in &program.instructions {
            match instruction {
                Instruction::Compute(pass, seconds) if seconds > 0.0 => {
                    let (start, end) = (line.seconds, line.seconds + seconds);
                    match line.work.last_mut().filter(|last| is_unbroken && last.pass == pass) {
                        Some(last) => last.end = end,
                        None => line.work.push(Work { pass, start, end }),
                    }
                    (line.seconds, is_unbroken) = (end, true);
                }
                Instruction::Compute(..) => {}
                Instruction::Issue(index) => {
                    let Request { group, after, .. } = program.requests[index];
                    let ready = after.map_or(0.0, |at| line.requests[at].end).max(line.seconds);
                    let start = ready.max(free_from[group as usize]);
                    let end = start.max(line.seconds + line.lag) + lengths[index];
                    line.requests.push(Times { ready, start, end });
                    (free_from[group as usize], is_unbroken) = (end, false);
                }
                Instruction::Await(index) => {
                    let waited = line.wait_until(line.requests[index].end);
                    line.waited_for[program.requests[index].carries as usize] += waited;
                    is_unbroken &= waited == 0.0;
                }
            }
        }
        line.wait_until(line.seconds + line.lag);
        // Without a wait, the sum of many stretches should not differ from `compute` by its rounding.
        let compute = program.compute();
        line.seconds = if line.waits.is_empty() { compute } else { line.seconds.max(compute) };
        line
    }

    fn wait_until(&mut self, end: f64) -> f64 {
        let (start, waited) = (self.seconds, (end - self.seconds).max(0.0));
        if waited > 0.0 {
            match self.waits.last_mut().filter(|last| last[1] == start) {
                Some(last) => last[1] = end,
                None => self.waits.push([start, end]),
            }
            (self.seconds, self.lag) = (end, (self.lag - waited).max(0.0));
        }
        waited
    }
}

/// The time of the busiest queue's collectives, over the time in which they could hide. Above 1, the
/// network does not keep up.
///
/// Gradients can hide behind backward, and a sharded model's weights behind forward too. While a
/// GPU waits for its activations, the other queues go on.
pub fn load(program: &Program, lengths: &[f64], job: &Job) -> f64 {
    let is_sharded = job.parallel.shards_weights();
    let mut busy = [0.0; 3];
    for (request, length) in program.requests.iter().zip(lengths) {
        if is_sharded || request.carries != Cargo::Weights {
            busy[request.group as usize] += length;
        }
    }
    let activations = busy[Group::Tensor as usize];
    let backward = 2.0 * program.forward + activations / 2.0;
    let cover = if is_sharded { program.compute() + activations } else { backward };
    (busy[Group::Data as usize] / cover).max(busy[Group::Replicas as usize] / backward)
}
