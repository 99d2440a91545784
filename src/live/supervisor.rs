use crate::base::Hardware;
use crate::base::error::{Code, Error, Result};
use crate::execute::{Emulation, Fault, FaultKind, Job, tensor};

use crate::base::msg::Msg;
use crate::base::words::label;
use std::ops::Range;

/// The share of the timeout after which the hub gives up. The rest is for telling the survivors.
const PATIENCE: f64 = 0.8;
/// A thread that is in one long step cannot answer, and gets the time to work through its data at this rate.
const SLOWEST_BYTES_PER_SECOND: f64 = 30e6;
/// Threads take turns on the cores, so each beyond the first few gets every other some more time.
const SECONDS_PER_HOST: f64 = 0.02;
const FEW_HOSTS: usize = 8;
/// Between runs a thread may be compiling, or making its inputs.
const SECONDS_BETWEEN_RUNS: f64 = 20.0;

/// The hub's judgement of one run. Times are seconds on the hub's clock.
pub struct Supervisor {
    /// Where each host's participants start, and where the last one's end.
    bounds: Vec<usize>,
    /// What messages call each participant.
    labels: Vec<Msg>,
    tensor: String,
    emulation: Emulation,
    hardware: Hardware,
    /// The costed size over the size that is run.
    magnification: f64,
    has_faults: bool,
    patience: f64,
    grace: f64,
    drops: Vec<Fault>,
    /// The sender, the receiver and the tick of the first message that was dropped.
    dropped: Option<(usize, usize, usize)>,
    /// When each participant's send port and receive port are free.
    free_at: Vec<[f64; 2]>,
    heard_at: Vec<f64>,
    /// Participants that are known to answer nothing: since when, and whether they are dead.
    silent: Vec<(usize, f64, bool)>,
    /// When anything last moved, or will have.
    active_until: f64,
}

impl Supervisor {
    /// Shares a job out among some hosts. If there are several, a rank that is to die or stall gets one to itself.
    pub fn new(job: &Job, hosts: usize) -> Self {
        let (setup, participants) = (&job.setup, job.plan.schedule.participants());
        let hosts = hosts.clamp(1, participants);
        let mut is_bound = vec![false; participants + 1];
        (0..=hosts).for_each(|host| is_bound[host * participants / hosts] = true);
        for fault in job.options.faults.iter().filter(|fault| {
            hosts > 1 && matches!(fault.kind, FaultKind::Kill | FaultKind::Pause(_))
        }) {
            is_bound[fault.rank..=fault.rank + 1].fill(true);
        }
        let bounds: Vec<_> = (0..=participants).filter(|&at| is_bound[at]).collect();
        Self {
            labels: (0..participants)
                .map(|participant| label(participant, setup.ranks, setup.ids.as_deref()))
                .collect(),
            tensor: tensor(job, None),
            emulation: job.options.emulation,
            hardware: setup.hardware,
            magnification: job.costed.bytes() as f64 / job.layout.bytes().max(1) as f64,
            has_faults: !job.options.faults.is_empty(),
            patience: PATIENCE * job.options.timeout,
            grace: job.data_bytes() as f64 / SLOWEST_BYTES_PER_SECOND
                + hosts.saturating_sub(FEW_HOSTS) as f64 * SECONDS_PER_HOST,
            drops: job.options.faults.clone(),
            dropped: None,
            free_at: vec![[0.0; 2]; participants],
            heard_at: vec![0.0; bounds.len() - 1],
            silent: Vec::new(),
            active_until: 0.0,
            bounds,
        }
    }

    /// The participants of each host.
    pub fn shares(&self) -> impl Iterator<Item = Range<usize>> {
        self.bounds.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// Whether every message has to pass [`Self::arrival`] and [`Self::drops`].
    pub fn sees_every_message(&self) -> bool {
        self.has_faults || self.emulation != Emulation::default()
    }

    fn name(&self, participant: usize) -> Msg {
        msg!("Rank {0}", self.labels[participant])
    }

    /// Rejects to start unless all participants have joined with the same tensor.
    pub fn admit(&self, tensors: &[String]) -> Result<()> {
        let Some(odd) = tensors.iter().position(|tensor| *tensor != self.tensor) else {
            return Ok(());
        };
        let why = msg!(
            "{0} holds {1}, but the others hold {2}. Give every rank the same shape and type.",
            self.name(odd),
            tensors[odd],
            self.tensor
        );
        Err(Error::failed(Code::IncoherentTensor, why).blaming(odd))
    }

    /// Hears from a host. Mere answers to the hub's pings are not activity.
    pub fn hear(&mut self, host: usize, now: f64, is_activity: bool) {
        self.heard_at[host] = now;
        if is_activity {
            self.expect_activity(now);
        }
    }

    /// Learns that something is held until some time.
    pub fn expect_activity(&mut self, at: f64) {
        self.active_until = self.active_until.max(at);
    }

    /// When a message is due. `chance` is from 0 to 1, and `least` is a time that it takes at least.
    pub fn arrival(
        &mut self,
        (from, to): (usize, usize),
        bytes: u64,
        now: f64,
        chance: f64,
        least: f64,
    ) -> f64 {
        let Hardware { alpha, bandwidth, .. } = self.hardware;
        let held = self.emulation.scale * (alpha + bytes as f64 * self.magnification / bandwidth);
        let end = now.max(self.free_at[from][0]).max(self.free_at[to][1]) + held;
        (self.free_at[from][0], self.free_at[to][1]) = (end, end);
        let due = end + least + chance * self.emulation.jitter;
        self.expect_activity(due);
        due
    }

    /// Adds a fault to those that can drop a message.
    pub fn add(&mut self, fault: Fault) {
        self.drops.push(fault);
    }

    /// Whether a message that is due is lost instead.
    pub fn drops(&mut self, (from, to): (usize, usize), tick: usize) -> bool {
        let is_hit = |fault: &Fault| {
            fault.rank == from
                && fault.tick <= tick
                && matches!(fault.kind, FaultKind::Drop(only) if only.is_none_or(|only| only == to))
        };
        let Some(at) = self.drops.iter().position(is_hit) else { return false };
        self.drops.remove(at);
        self.dropped.get_or_insert((from, to, tick));
        true
    }

    /// Learns that a participant answers nothing from now on.
    pub fn lose(&mut self, participant: usize, now: f64, is_dead: bool) {
        self.silent.push((participant, now, is_dead));
    }

    /// Learns that a paused participant answers again.
    pub fn regain(&mut self, participant: usize, now: f64) {
        self.silent.retain(|&(other, _, is_dead)| is_dead || other != participant);
        self.heard_at[self.bounds.partition_point(|&bound| bound <= participant) - 1] = now;
    }

    /// Why the run has failed, if it has. Outside a run's steps, hosts get much longer to answer.
    pub fn verdict(&self, now: f64, is_running: bool) -> Option<Error> {
        let lost = |rank: usize, what: Msg| {
            Some(
                Error::failed(
                    Code::PeerLost,
                    Msg::joined([self.name(rank).then(what), Msg::verbatim(".")], ""),
                )
                .blaming(rank),
            )
        };
        let allowed =
            self.patience + self.grace + if is_running { 0.0 } else { SECONDS_BETWEEN_RUNS };
        if let Some(&(rank, _, is_dead)) =
            self.silent.iter().find(|&&(_, since, _)| now - since >= self.patience)
        {
            return lost(
                rank,
                if is_dead {
                    msg!("is lost: it has died")
                } else {
                    msg!("is lost: it has stopped answering")
                },
            );
        }
        let (quietest, longest) =
            self.heard_at.iter().enumerate().fold((0, 0.0), |worst, (host, at)| {
                if now - at > worst.1 { (host, now - at) } else { worst }
            });
        if longest >= allowed {
            return lost(self.bounds[quietest], msg!("is lost: its Worker has stopped answering"));
        }
        // Everyone has answered since the last thing moved, so nothing ever will again.
        let is_idle = is_running
            && self.silent.is_empty()
            && now - self.active_until >= self.patience
            && longest < self.patience / 2.0;
        match self.dropped {
            _ if !is_idle => None,
            Some((from, to, tick)) => lost(
                from,
                msg!(
                    "is lost to rank {0}: its message of step {1} never came",
                    self.labels[to],
                    tick + 1
                ),
            ),
            None => (now - self.active_until >= allowed).then(Job::deadlock),
        }
    }
}
