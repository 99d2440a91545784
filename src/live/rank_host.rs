use crate::base::table::{Table, key};
use crate::execute::{Envelope, Group, Job, NewPayload, Payload, Status, Values};
use crate::execute::{Fault, FaultKind, tensor};
use serde::Serialize;
use std::ops::Range;

/// What a participant is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "RankState"))]
pub enum State {
    /// It follows its schedule, and may be waiting for others.
    Running,
    /// It is slow on purpose.
    Delayed,
    /// It is in a combination that takes time.
    Combining,
    /// It answers nothing.
    Paused,
    /// It is dead.
    Killed,
    /// It has done its steps, and waits for all the others.
    AtBarrier,
    /// It has been told that the run has failed.
    Failed,
}

/// A participant's own account of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RankStatus {
    /// Whose it is.
    pub participant: usize,
    /// What it is doing.
    pub state: State,
    /// The steps of the clock that it is past.
    pub steps_done: usize,
    /// Those that it is waiting for.
    pub awaited: Vec<usize>,
}

/// A message between rank hosts.
pub struct Message {
    /// The run that it belongs to.
    pub run: u32,
    /// How many its sender has posted to its receiver before it. A gap shows that one was lost.
    pub serial: u32,
    /// The message.
    pub envelope: Envelope<Box<dyn Payload>>,
}

/// What a rank host tells the hub.
pub enum Notice {
    /// A message to forward.
    Message(Message),
    /// A participant has stopped in a state, and is to be woken after some seconds or never.
    Stopped(usize, State, Option<f64>),
}

#[derive(Clone, Copy)]
struct Member {
    state: State,
    /// The combinations that it has spent the time for.
    combinations: u64,
}

/// Consecutive participants that share a thread.
pub struct RankHost {
    /// What they run.
    pub job: Job,
    group: Group<Values>,
    first: usize,
    run: u32,
    logged: bool,
    members: Vec<Member>,
    /// The faults that have not happened yet.
    faults: Vec<Fault>,
    /// The messages posted and taken between each pair.
    posted: Table,
    taken: Table,
}

impl RankHost {
    /// Participants holding their inputs. If `posts_all`, even messages between them go by the hub.
    pub fn new(
        job: Job,
        participants: Range<usize>,
        run: u32,
        new_payload: NewPayload,
        [logged, posts_all]: [bool; 2],
    ) -> Self {
        let mut group = job.group(participants.clone(), new_payload, logged);
        group.posts_all = posts_all;
        Self::before_start(job, group, participants.start, run, logged)
    }

    fn before_start(job: Job, group: Group<Values>, first: usize, run: u32, logged: bool) -> Self {
        let members = vec![Member { state: State::Running, combinations: 0 }; group.ranks().len()];
        let faults = job.options.faults.clone();
        Self {
            job,
            group,
            first,
            run,
            logged,
            members,
            faults,
            posted: Table::default(),
            taken: Table::default(),
        }
    }

    /// The same participants before another run: with their inputs again, or for timing with whatever they hold.
    #[must_use]
    pub fn rewound(self, run: u32, reloads: bool) -> Self {
        let posts_all = self.group.posts_all;
        let mut group = self.job.rewind(self.group, self.logged, reloads);
        group.posts_all = posts_all;
        Self::before_start(self.job, group, self.first, run, self.logged)
    }

    /// What each participant says that it holds.
    pub fn tensors(&self) -> Vec<String> {
        (self.first..self.first + self.members.len())
            .map(|rank| tensor(&self.job, Some(rank)))
            .collect()
    }

    /// Takes a message in, unless it is from another run or one before it is missing.
    pub fn deliver(&mut self, Message { run, serial, envelope }: Message) {
        let pair = key(envelope.from, envelope.to, 0);
        if run == self.run && serial == self.taken.get(&pair).copied().unwrap_or(0) {
            self.taken.insert(pair, serial + 1);
            self.group.deliver(envelope);
        }
    }

    /// Lets a participant that stopped for a while go on.
    pub fn wake(&mut self, participant: usize) {
        let index = participant.wrapping_sub(self.first);
        if let Some(Member {
            state: state @ (State::Delayed | State::Combining | State::Paused),
            ..
        }) = self.members.get_mut(index)
        {
            *state = State::Running;
            self.group.give_turn(index);
        }
    }

    /// Has a fault happen now, or to a participant that is asleep as soon as it wakes.
    pub fn inject(&mut self, fault: Fault, tell: &mut dyn FnMut(Notice)) {
        match (self.members.get_mut(fault.rank.wrapping_sub(self.first)), stop_for(&fault.kind)) {
            (Some(member), Some((state, seconds)))
                if member.state == State::Running || state == State::Killed =>
            {
                member.state = state;
                tell(Notice::Stopped(fault.rank, state, seconds));
            }
            _ => self.faults.push(Fault { tick: 0, ..fault }),
        }
    }

    /// Runs until nothing can move or about `budget_bytes` have been sent.
    pub fn advance(&mut self, budget_bytes: u64, tell: &mut dyn FnMut(Notice)) -> Status {
        let Self { job, group, first, run, members, faults, posted, .. } = self;
        let (combine, mut stops) = (job.options.emulation.combine, Vec::new());
        let mut gate = |participant: usize, tick: usize, combinations: u64| {
            let member = &mut members[participant - *first];
            if member.state != State::Running {
                return false;
            }
            let owed = (combinations - std::mem::replace(&mut member.combinations, combinations))
                as f64
                * combine;
            let is_due = |fault: &Fault| {
                fault.rank == participant && fault.tick <= tick && stop_for(&fault.kind).is_some()
            };
            let stop = match faults.iter().position(is_due) {
                _ if owed > 0.0 => Some((State::Combining, Some(owed))),
                due => due.and_then(|at| stop_for(&faults.remove(at).kind)),
            };
            let Some((state, seconds)) = stop else { return true };
            member.state = state;
            stops.push(Notice::Stopped(participant, state, seconds));
            false
        };
        let status = group.advance(job.program(), budget_bytes, &mut gate, &mut |envelope| {
            let pair = key(envelope.from, envelope.to, 0);
            let serial = posted.get(&pair).copied().unwrap_or(0);
            posted.insert(pair, serial + 1);
            tell(Notice::Message(Message { run: *run, serial, envelope }));
        });
        stops.into_iter().for_each(tell);
        match status {
            Status::Ended if members.iter().any(|member| member.state != State::Running) => {
                Status::Waiting
            }
            status => status,
        }
    }

    /// Gives up the run. Whatever the participants hold is never a result after this.
    pub fn abort(&mut self) {
        let is_listening =
            |member: &&mut Member| !matches!(member.state, State::Killed | State::Paused);
        self.members
            .iter_mut()
            .filter(is_listening)
            .for_each(|member| member.state = State::Failed);
    }

    /// Whether none of its participants can answer.
    pub fn is_silent(&self) -> bool {
        self.members.iter().all(|member| matches!(member.state, State::Killed | State::Paused))
    }

    /// Whether it has all the participants, and nothing that it hands out comes back later.
    pub fn is_alone(&self) -> bool {
        !self.group.posts_all && self.members.len() == self.job.plan.schedule.participants()
    }

    /// Each participant's account of itself.
    pub fn statuses(&self) -> Vec<RankStatus> {
        let ranks = self.group.ranks().iter().zip(&self.members);
        ranks
            .map(|(rank, &Member { state, .. })| RankStatus {
                participant: rank.id(),
                state: if state == State::Running && rank.has_ended() {
                    State::AtBarrier
                } else {
                    state
                },
                steps_done: rank.tick().unwrap_or(self.job.plan.schedule.ticks()),
                awaited: if state == State::Running { rank.awaited() } else { Vec::new() },
            })
            .collect()
    }

    /// Turns what the schedule has left into results.
    pub fn finish(&mut self) {
        self.job.finish(&mut self.group);
    }

    /// Makes the results ready to be compared, once all rank hosts are at the barrier.
    pub fn settle(&mut self) {
        self.group.ranks_mut().iter_mut().for_each(|rank| rank.memory_mut().settle(&self.job));
    }

    /// The participants, unless any of them has failed or stopped.
    pub fn group(&self) -> Option<&Group<Values>> {
        self.members.iter().all(|member| member.state == State::Running).then_some(&self.group)
    }
}

/// The state that a fault stops a participant in, and for how long.
fn stop_for(kind: &FaultKind) -> Option<(State, Option<f64>)> {
    match *kind {
        FaultKind::Kill => Some((State::Killed, None)),
        FaultKind::Pause(seconds) => Some((State::Paused, seconds)),
        FaultKind::Delay(seconds) => Some((State::Delayed, Some(seconds))),
        _ => None,
    }
}
