use super::{Envelope, Gate, Memory, Program, Rank, Traffic};

use std::collections::VecDeque;

/// What the bookkeeping of one turn costs, in bytes that could be copied in the same time.
const TURN_BYTES: u64 = 4096;

/// Why a group stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// All its ranks have ended.
    Ended,
    /// They can do nothing until a message comes.
    Waiting,
    /// Its budget ran out.
    Busy,
}

/// Consecutive participants that share a thread and take turns.
pub struct Group<M: Memory> {
    ranks: Vec<Rank<M>>,
    turns: VecDeque<usize>,
    has_turn: Vec<bool>,
    outbox: Vec<Envelope<M::Payload>>,
    /// Whether even messages between its own participants are handed out.
    pub posts_all: bool,
}

impl<M: Memory> Group<M> {
    /// A group of consecutive participants before their first steps.
    pub fn new(ranks: Vec<Rank<M>>) -> Self {
        Self {
            turns: (0..ranks.len()).collect(),
            has_turn: vec![true; ranks.len()],
            ranks,
            outbox: Vec::new(),
            posts_all: false,
        }
    }

    /// Takes a message for one of its own, or gives it back.
    pub fn deliver(&mut self, envelope: Envelope<M::Payload>) -> Option<Envelope<M::Payload>> {
        let index = envelope.to.wrapping_sub(self.ranks.first().map_or(0, Rank::id));
        let Some(rank) = self.ranks.get_mut(index) else { return Some(envelope) };
        rank.deliver(envelope);
        self.give_turn(index);
        None
    }

    /// Has the participant at a position look again whether it can go on.
    pub fn give_turn(&mut self, index: usize) {
        if !std::mem::replace(&mut self.has_turn[index], true) {
            self.turns.push_back(index);
        }
    }

    /// Runs a group of all participants until nothing can move.
    pub fn run(&mut self, program: Program) -> Status {
        self.advance(program, u64::MAX, &mut |_, _, _| true, &mut drop)
    }

    /// Runs until nothing can move or about `budget_bytes` have been sent. Messages for other groups
    /// go to `post` as they are made.
    pub fn advance(
        &mut self,
        program: Program,
        mut budget_bytes: u64,
        gate: Gate,
        post: &mut dyn FnMut(Envelope<M::Payload>),
    ) -> Status {
        let mut outbox = std::mem::take(&mut self.outbox);
        while budget_bytes > 0
            && let Some(index) = self.turns.pop_front()
        {
            self.has_turn[index] = false;
            if self.ranks[index].advance(program, gate, &mut outbox) {
                self.give_turn(index);
            }
            budget_bytes = budget_bytes.saturating_sub(TURN_BYTES);
            for envelope in outbox.drain(..) {
                budget_bytes = budget_bytes.saturating_sub(envelope.bytes + TURN_BYTES);
                if self.posts_all { Some(envelope) } else { self.deliver(envelope) }
                    .map(&mut *post);
            }
        }
        self.outbox = outbox;
        match self.turns.is_empty() {
            true if self.ranks.iter().all(Rank::has_ended) => Status::Ended,
            true => Status::Waiting,
            false => Status::Busy,
        }
    }

    /// Its participants.
    pub fn ranks(&self) -> &[Rank<M>] {
        &self.ranks
    }

    /// Its participants, to change.
    pub fn ranks_mut(&mut self) -> &mut [Rank<M>] {
        &mut self.ranks
    }

    /// Its participants, for another run.
    pub fn into_ranks(self) -> Vec<Rank<M>> {
        self.ranks
    }

    /// What they have sent, sorted by sender and receiver.
    pub fn traffic(&self) -> Vec<Traffic> {
        self.ranks.iter().flat_map(Rank::traffic).collect()
    }
}
