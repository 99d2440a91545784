//! Orders the messages of ways that share no link. Each way has a lane at both ends and sends one message at a
//! time, so the network keeps to the plan.
//!
//! This is list scheduling, by the longest path that remains. It is then repeated backwards and forwards, each
//! time in the order in which the messages last ended, which closes the gaps at both ends.

use super::messages::Message;
use super::packing::Tree;
use super::ways::Ways;
use crate::base::Hardware;
use crate::base::error::Result;
use crate::network::Budget;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Times are whole numbers of this share of the quickest message, so that equal sums are equal.
const GRAIN: f64 = 1024.0;
/// The bits of a key in a heap that hold a task or a way. The rest hold a time.
const INDEX_BITS: u32 = 20;
/// Multiples of this spread evenly, so that trees with one root do not all come first.
const GOLDEN: f64 = 0.618_033_988_749_895;
/// The rounds backwards and forwards.
const ROUNDS: usize = 3;
/// The task of a way that has none.
const IDLE: usize = usize::MAX;

/// A message that is yet to be timed.
struct Task {
    way: usize,
    chunk: usize,
    is_up: bool,
    length: u64,
    /// The chunk that it reads and the one that it writes, each as a rank holds it on the way up or down.
    states: [usize; 2],
}

/// The tasks that read each state, or those that write it.
struct Users {
    starts: Vec<usize>,
    tasks: Vec<usize>,
}

impl Users {
    fn of(tasks: &[Task], states: usize, side: usize) -> Self {
        let mut starts = vec![0; states + 1];
        tasks.iter().for_each(|task| starts[task.states[side]] += 1);
        (0..states).for_each(|state| starts[state + 1] += starts[state]);
        let mut listed = vec![0; tasks.len()];
        for (at, task) in tasks.iter().enumerate() {
            starts[task.states[side]] -= 1;
            listed[starts[task.states[side]]] = at;
        }
        Self { starts, tasks: listed }
    }

    #[inline(always)]
    fn at(&self, state: usize) -> &[usize] {
        &self.tasks[self.starts[state]..self.starts[state + 1]]
    }
}

/// The messages of some trees in a good order, and the time that the plan takes.
pub fn sequenced(
    ways: &Ways,
    (trees, segments): (&[Tree], usize),
    (bytes, hardware): (f64, Hardware),
    budget: &mut Budget,
) -> Result<(Vec<Message>, f64)> {
    let seconds: Vec<_> =
        ways.all.iter().map(|way| hardware.alpha + way.latency + bytes * way.pace).collect();
    let longest = seconds.iter().fold(f64::MIN_POSITIVE, |most, each| each.max(most));
    let unit =
        seconds.iter().fold(longest, |least, each| each.min(least)).max(longest / GRAIN) / GRAIN;
    let lengths: Vec<_> =
        seconds.iter().map(|each| (each / unit).round().max(1.0) as u64).collect();
    let (tasks, states) =
        (tasks(ways, trees, segments, &lengths), 2 * ways.ranks * trees.len() * segments);
    let users = [0, 1].map(|side| Users::of(&tasks, states, side));

    // Each task is listed after those that it waits for.
    let (mut ends, mut remaining) = (vec![0; tasks.len()], vec![0; states]);
    for (at, task) in tasks.iter().enumerate().rev() {
        ends[at] = task.length + remaining[task.states[1]];
        remaining[task.states[0]] = remaining[task.states[0]].max(ends[at]);
    }
    // Some chunks must finish early, or the links that results come down stand idle at first.
    let mut loads = vec![0; ways.all.len()];
    tasks.iter().for_each(|task| loads[task.way] += task.length);
    let spread = loads.iter().copied().max().unwrap_or(0) as f64 / 2.0;
    for (task, end) in tasks.iter().zip(&mut ends) {
        let place =
            ((task.chunk / segments) as f64 * GOLDEN).fract() + (task.chunk % segments) as f64;
        *end += (spread * (1.0 - place / segments as f64)) as u64;
    }
    let mut best = (u64::MAX, Vec::new());
    for pass in 0..=2 * ROUNDS {
        let order = play(&tasks, &users, ways.all.len(), pass % 2, &mut ends);
        budget.spend(15 * tasks.len() as u64)?;
        let end = order.last().map_or(0, |&last| ends[last]);

        if pass % 2 == 0 && end < best.0 {
            best = (end, order);
        }
    }
    Ok((on_the_clock(ways, &tasks, &best.1, states), best.0 as f64 * unit))
}

fn tasks(ways: &Ways, trees: &[Tree], segments: usize, lengths: &[u64]) -> Vec<Task> {
    let mut tasks = Vec::new();
    for chunk in 0..trees.len() * segments {
        let tree = &trees[chunk / segments];
        for (way, is_up) in tree.ways() {
            let state =
                |rank| 2 * (chunk * ways.ranks + rank) + usize::from(is_up || rank == tree.root);
            let states = [ways.all[way].from, ways.all[way].to].map(state);
            tasks.push(Task { way, chunk, is_up, length: lengths[way], states });
        }
    }
    tasks
}

/// Gives each idle way its ready task with the latest of `ends`, and then replaces those. With `side` 1, time runs backwards.
/// It returns the tasks in the order in which they end.
fn play(
    tasks: &[Task],
    users: &[Users; 2],
    ways: usize,
    side: usize,
    ends: &mut [u64],
) -> Vec<usize> {
    let index_in = |key: u64| (key & ((1 << INDEX_BITS) - 1)) as usize;
    let states = users[0].starts.len() - 1;
    let mut missing: Vec<_> = (0..states).map(|state| users[1 - side].at(state).len()).collect();
    let (mut ready, mut current) = (vec![BinaryHeap::new(); ways], vec![IDLE; ways]);
    let (mut under_way, mut order) = (BinaryHeap::new(), Vec::with_capacity(tasks.len()));
    let mut complete: Vec<_> = (0..states).filter(|&state| missing[state] == 0).collect();
    let (mut stirred, mut now) = (Vec::new(), 0);
    loop {
        for &at in complete.iter().flat_map(|&state| users[side].at(state)) {
            ready[tasks[at].way].push(ends[at] << INDEX_BITS | at as u64);
            stirred.push(tasks[at].way);
        }
        complete.clear();
        for way in stirred.drain(..) {
            if current[way] == IDLE
                && let Some(at) = ready[way].pop().map(index_in)
            {
                ends[at] = now + tasks[at].length;
                current[way] = at;
                under_way.push(Reverse(ends[at] << INDEX_BITS | way as u64));
            }
        }
        let Some(&Reverse(next)) = under_way.peek() else { return order };
        now = next >> INDEX_BITS;
        while let Some(&Reverse(key)) = under_way.peek().filter(|next| next.0 >> INDEX_BITS == now)
        {
            under_way.pop();
            let at = std::mem::replace(&mut current[index_in(key)], IDLE);
            let written = tasks[at].states[1 - side];
            order.push(at);
            stirred.push(index_in(key));
            missing[written] -= 1;
            if missing[written] == 0 {
                complete.push(written);
            }
        }
    }
}

/// Gives each message the first tick after all that it follows.
fn on_the_clock(ways: &Ways, tasks: &[Task], order: &[usize], states: usize) -> Vec<Message> {
    let (mut is_used, mut widths) = (vec![false; ways.all.len()], vec![0; ways.ranks]);
    tasks.iter().for_each(|task| is_used[task.way] = true);
    let mut lanes = Vec::new();
    for (way, is_used) in ways.all.iter().zip(is_used) {
        lanes.push([widths[way.from], widths[way.to]]);
        [way.from, way.to].iter().for_each(|&rank| widths[rank] += usize::from(is_used));
    }
    let mut next_ticks = vec![0; ways.all.len()];
    // For each state, the tick after its latest write, and the lane of that.
    let mut written = vec![(0usize, 0); states];
    let mut messages = Vec::with_capacity(order.len());
    for task in order.iter().map(|&at| &tasks[at]) {
        let (way, lanes) = (&ways.all[task.way], lanes[task.way]);
        let ranks = [way.from, way.to];

        let [read, (after, lane)] = task.states.map(|state| written[state]);
        // Two sums can arrive in one tick, if they are taken in the order of their lanes.
        let beside = after.saturating_sub(usize::from(lane < lanes[1]));
        let tick = next_ticks[task.way].max(read.0).max(beside);
        (next_ticks[task.way], written[task.states[1]]) = (tick + 1, (tick + 1, lanes[1]));
        let (chunk, is_up) = (task.chunk, task.is_up);
        messages.push(Message { tick, chunk, ranks, lanes, tag: lanes[0], card: way.card, is_up });
    }
    messages
}
