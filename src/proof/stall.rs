//! Why a run stopped short, or left messages behind.

use super::{Evidence, Kind, MOST_PROBLEMS, Problem, name};
use crate::base::compact;
use crate::base::error::{Code, Error};
use crate::base::msg::Msg;
use crate::base::table::Table;
use crate::base::words::{label, size};
use crate::execute::{Group, Job, Memory, Program, Rank, Status, Wait};
use crate::schedule::{Merge, Span, Step};

/// Whether ranks end does not depend on their data.
struct NoData;

impl Memory for NoData {
    type Payload = ();

    fn read(&mut self, _: &Step, _: &Span) {}

    fn write(&mut self, _: &Step, _: &Span, _: Merge, (): ()) {}
}

/// Why a run would never end or would leave messages behind, if it would.
pub fn stall_error(job: &Job) -> Option<Error> {
    stalls(job.program()).into_iter().find_map(|problem| {
        let code = match problem.kind {
            Kind::Deadlock => Code::Deadlock,
            Kind::Unmatched => Code::Unmatched,
            _ => return None,
        };
        let rank = label(problem.rank, job.setup.ranks, job.setup.ids.as_deref());
        let what = problem.located(rank);
        Some(Error::failed(code, msg!("The run cannot end cleanly. At {0}.", what)))
    })
}

/// A schedule's deadlocks and unmatched messages, without the rest of a proof.
fn stalls(program: Program) -> Vec<Problem> {
    let schedule = program.schedule;
    let ranks = (0..schedule.participants()).map(|id| Rank::new(id, schedule, NoData));
    let mut group = Group::new(ranks.collect());
    let has_ended = group.run(program) == Status::Ended;
    problems(program, group.ranks(), has_ended)
}

pub fn problems<M: Memory>(program: Program, ranks: &[Rank<M>], has_ended: bool) -> Vec<Problem> {
    if has_ended && !ranks.iter().any(Rank::has_mail) {
        return Vec::new();
    }
    let lanes = program.schedule.lanes.len();
    let waiting: Vec<_> =
        (0..ranks.len() * lanes).map(|node| ranks[node / lanes].wait_of(node % lanes)).collect();
    let misfits = waiting.iter().enumerate().filter_map(|(node, wait)| match (*wait)? {
        (tick, Wait::Misfit(from, bytes, room)) => {
            let giver = if from == node / lanes {
                msg!("it puts")
            } else {
                msg!("rank {0} sends", name(from, program.ids))
            };
            let what = msg!(
                "at step {0}, {1} {2} bytes into chunks that hold {3}",
                tick + 1,
                giver,
                bytes,
                room
            );
            Some(Problem::at(Kind::Unmatched, (node / lanes, program.ids), None, tick, what))
        }
        _ => None,
    });
    let mut problems: Vec<_> = unmatched(program).into_iter().chain(misfits).collect();
    problems.extend(deadlock(program, &waiting, problems.is_empty()));
    problems
}

fn steps_of<'a>(program: Program<'a>, participant: usize) -> impl Iterator<Item = Step> + 'a {
    (0..program.schedule.lanes.len())
        .flat_map(move |lane| program.schedule.steps(program.layout, participant, lane))
}

/// `(sender, receiver, tag)` of each send in a step, with 1, and of each receive, with −1.
fn ends(
    participant: usize,
    step: &Step,
) -> impl Iterator<Item = ((usize, usize, usize), i64)> + '_ {
    let receives = step.receives().map(move |(from, tag)| ((from, participant, tag), -1));
    step.sends.iter().map(move |send| ((participant, send.to, send.tag), 1)).chain(receives)
}

/// The pairs of ranks whose sends and receives differ in number.
fn unmatched(program: Program) -> Vec<Problem> {
    // Sends less receives, wrapping, by a key that sorts by sender, receiver and tag.
    let mut surplus = Table::default();
    for participant in 0..program.schedule.participants() {
        for step in steps_of(program, participant) {
            for ((from, to, tag), sign) in ends(participant, &step) {
                let key = (from as u64) << 40 | (to as u64) << 16 | tag as u64;
                match surplus.remove(&key).unwrap_or(0).wrapping_add(sign as u32) {
                    0 => None,
                    total => surplus.insert(key, total),
                };
            }
        }
    }
    let mut keys: Vec<_> = surplus.keys().copied().collect();
    compact::sort(&mut keys);
    let problem = |key: u64| {
        let channel @ (from, to, _) =
            ((key >> 40) as usize, (key >> 16 & 0xff_ffff) as usize, (key & 0xffff) as usize);
        let surplus = surplus[&key] as i32;
        let ticks = |who, side| -> Vec<usize> {
            let on_channel = |step: Step| {
                vec![step.tick; ends(who, &step).filter(|&end| end == (channel, side)).count()]
            };
            if who < program.schedule.participants() {
                steps_of(program, who).flat_map(on_channel).collect()
            } else {
                Vec::new()
            }
        };
        let (sends, receives) = (ticks(from, 1), ticks(to, -1));
        let (rank, more, fewer) =
            if surplus > 0 { (from, &sends, &receives) } else { (to, &receives, &sends) };
        // The first step at which the two sides differ.
        let tick = more[(0..fewer.len()).find(|&at| more[at] != fewer[at]).unwrap_or(fewer.len())];
        let what = match surplus > 0 {
            true => msg!(
                "it sends {0} to rank {1}, which receives {2}",
                plural!(sends.len(), "{0} message", "{0} messages"),
                name(to, program.ids),
                receives.len()
            ),
            false => msg!(
                "it waits for {0} from rank {1}, which sends {2}",
                plural!(receives.len(), "{0} message", "{0} messages"),
                name(from, program.ids),
                sends.len()
            ),
        };
        let what = msg!("{0}; they first differ at step {1}", what, tick + 1);
        let evidence = if surplus > 0 { Evidence::SurplusSend } else { Evidence::Other };
        Problem { evidence, ..Problem::at(Kind::Unmatched, (rank, program.ids), None, tick, what) }
    };
    keys.into_iter().take(MOST_PROBLEMS).map(problem).collect()
}

/// Follows who waits for whom until the chain closes. Nodes are lanes, participant by participant.
fn deadlock(
    program: Program,
    waiting: &[Option<(usize, Wait)>],
    must_explain: bool,
) -> Option<Problem> {
    let lanes = program.schedule.lanes.len();
    let awaited = |node: usize| {
        let who = node / lanes;
        let (peer, end) = match waiting[node]?.1 {
            Wait::Lane(lane) => return Some(who * lanes + lane),
            Wait::Message(from, tag) => (from, ((from, who, tag), 1)),
            Wait::Receive(to, tag) => (to, ((who, to, tag), -1)),
            Wait::Misfit(..) => return None,
        };
        let is_ahead = |step: &Step| {
            waiting[peer * lanes + step.lane].is_some_and(|(tick, _)| step.tick >= tick)
        };
        let ahead =
            (peer * lanes < waiting.len()).then(|| steps_of(program, peer).filter(is_ahead))?;
        let step = ahead.into_iter().find(|step| ends(peer, step).any(|other| other == end))?;
        Some(peer * lanes + step.lane)
    };
    let mut visited_from = vec![None; waiting.len()];
    let cycle = (0..waiting.len()).find_map(|start| {
        let (mut path, mut node) = (Vec::new(), start);
        while visited_from[node].is_none() {
            visited_from[node] = Some(start);
            path.push(node);
            node = awaited(node)?;
        }
        path.iter().position(|&earlier| earlier == node).map(|at| path.split_off(at))
    });
    let Some(cycle) = cycle else {
        let (node, (tick, _)) = waiting
            .iter()
            .enumerate()
            .find_map(|(node, wait)| Some((node, (*wait)?)))
            .filter(|_| must_explain)?;
        return Some(Problem::at(
            Kind::Deadlock,
            (node / lanes, program.ids),
            None,
            tick,
            msg!("it waits forever at step {0}", tick + 1),
        ));
    };
    let (rank, (tick, _)) = (cycle[0] / lanes, waiting[cycle[0]]?);
    let mut names: Vec<_> =
        cycle.iter().chain(&cycle[..1]).map(|node| (node / lanes).to_string()).collect();
    if names.len() > 34 {
        names.splice(16..names.len() - 16, ["…".to_owned()]);
    }
    let is_unbuffered =
        cycle.iter().any(|&node| matches!(waiting[node], Some((_, Wait::Receive(..)))));
    let cause = match program.buffering.filter(|_| is_unbuffered) {
        Some((0, _)) => msg!(", as no send ends until its receive is posted"),
        Some((largest, _)) => {
            msg!(", as a send above {0} does not end until its receive is posted", size(largest))
        }
        None => Msg::empty(),
    };
    let what = msg!(
        "deadlock at step {0}: each waits for the next in {1}{2}",
        tick + 1,
        names.join(" → "),
        cause
    );
    Some(Problem::at(Kind::Deadlock, (rank, program.ids), None, tick, what))
}
