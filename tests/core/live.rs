//! RankHosts and their supervisor in a simulated world, where messages take any time and ranks fail.

use crate::support::*;
use allreduce_playground::cost::Fit;
use allreduce_playground::data::Block;
use allreduce_playground::execute::{Fault, FaultKind};
use allreduce_playground::execute::{Status, block_payload};
use allreduce_playground::live::{Message, Notice, RankHost, State, Supervisor};
use allreduce_playground::{Code, Error, Scenario, prove, run};
use std::collections::{BTreeMap, BTreeSet};

const TIMEOUT: f64 = 2.0;

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }
}

enum Event {
    Go(usize),
    Arrive(Message),
    Wake(usize),
    Ping,
}

struct World {
    rank_hosts: Vec<RankHost>,
    supervisor: Supervisor,
    host_of: Vec<usize>,
    /// By time, and then by order of posting.
    events: BTreeMap<(u64, usize), Event>,
    posted: usize,
    /// Messages between a pair keep their order; all others can overtake each other.
    latest: BTreeMap<(usize, usize), f64>,
    now: f64,
    /// When anything but a ping last happened.
    moved_at: f64,
}

impl World {
    fn new(scenario: &Scenario, hosts: usize, run: u32) -> Self {
        let job = || scenario.job().unwrap();
        let supervisor = Supervisor::new(&job(), hosts);
        let rank_hosts = supervisor
            .shares()
            .map(|share| RankHost::new(job(), share, run, block_payload, [false, true]))
            .collect();
        let host_of = supervisor
            .shares()
            .enumerate()
            .flat_map(|(host, share)| share.map(move |_| host))
            .collect();
        Self {
            rank_hosts,
            supervisor,
            host_of,
            events: BTreeMap::new(),
            posted: 0,
            latest: BTreeMap::new(),
            now: 0.0,
            moved_at: 0.0,
        }
    }

    fn post(&mut self, time: f64, event: Event) {
        self.posted += 1;
        self.events.insert((time.to_bits(), self.posted), event);
    }

    /// Lets a host work, and says whether it is at the barrier.
    fn advance(&mut self, host: usize, dice: &mut Dice) -> bool {
        let mut notices = Vec::new();
        let status = self.rank_hosts[host]
            .advance(1 << (10 + dice.below(8)), &mut |notice| notices.push(notice));
        if !notices.is_empty() || status != Status::Waiting {
            self.supervisor.hear(host, self.now, true);
        }
        if status == Status::Busy {
            self.post(self.now, Event::Go(host));
        }
        for notice in notices {
            match notice {
                Notice::Message(message) => {
                    let (pair, least) = (
                        (message.envelope.from, message.envelope.to),
                        dice.below(1000).pow(3) as f64 * 3e-10,
                    );
                    let due =
                        self.supervisor.arrival(pair, message.envelope.bytes, self.now, 0.0, least);
                    let due = *self
                        .latest
                        .entry(pair)
                        .and_modify(|latest| *latest = due.max(*latest))
                        .or_insert(due);
                    self.post(due, Event::Arrive(message));
                }
                Notice::Stopped(participant, state, seconds) => {
                    if matches!(state, State::Killed | State::Paused) {
                        self.supervisor.lose(participant, self.now, state == State::Killed);
                    }
                    if let Some(seconds) = seconds {
                        self.supervisor.expect_activity(self.now + seconds);
                        self.post(self.now + seconds, Event::Wake(participant));
                    }
                }
            }
        }
        status == Status::Ended
    }

    fn play(&mut self, dice: &mut Dice) -> Result<Vec<Block>, Error> {
        self.supervisor
            .admit(&self.rank_hosts.iter().flat_map(RankHost::tensors).collect::<Vec<_>>())?;
        (0..self.rank_hosts.len()).for_each(|host| self.post(0.0, Event::Go(host)));
        self.post(0.0, Event::Ping);
        let mut at_barrier = BTreeSet::new();
        while at_barrier.len() < self.rank_hosts.len() {
            let ((time, _), event) = self.events.pop_first().unwrap();
            self.now = f64::from_bits(time);
            let host = match event {
                Event::Ping => {
                    assert!(self.now - self.moved_at < 10.0 * TIMEOUT, "it hangs");
                    for host in (0..self.rank_hosts.len())
                        .filter(|&host| !self.rank_hosts[host].is_silent())
                    {
                        self.supervisor.hear(host, self.now, false);
                    }
                    self.supervisor.verdict(self.now, true).map_or(Ok(()), Err)?;
                    self.post(self.now + TIMEOUT / 10.0, Event::Ping);
                    continue;
                }
                Event::Go(host) => host,
                Event::Wake(participant) => {
                    self.supervisor.regain(participant, self.now);
                    self.rank_hosts[self.host_of[participant]].wake(participant);
                    self.host_of[participant]
                }
                Event::Arrive(message) => {
                    let (pair, tick) =
                        ((message.envelope.from, message.envelope.to), message.envelope.tick);
                    if message.envelope.payload.is_none() || !self.supervisor.drops(pair, tick) {
                        self.rank_hosts[self.host_of[pair.1]].deliver(message);
                    }
                    self.host_of[pair.1]
                }
            };
            self.moved_at = self.now;
            if self.advance(host, dice) {
                at_barrier.insert(host);
            }
        }
        let mut outputs = Vec::new();
        for rank_host in &mut self.rank_hosts {
            rank_host.finish();
            rank_host.settle();
            let ranks = rank_host
                .group()
                .unwrap()
                .ranks()
                .iter()
                .filter(|rank| rank.id() < rank_host.job.setup.ranks);
            outputs.extend(
                ranks.map(|rank| Block::from(&*rank.memory().output(&rank_host.job, rank.id()))),
            );
        }
        Ok(outputs)
    }
}

/// The code that a fault alone ends a run with.
fn doom(fault: &Fault) -> Option<Code> {
    match fault.kind {
        FaultKind::Delay(_) => None,
        FaultKind::Pause(Some(seconds)) if seconds < TIMEOUT / 4.0 => None,
        FaultKind::Shape(_) | FaultKind::Dtype(_) => Some(Code::IncoherentTensor),
        _ => Some(Code::PeerLost),
    }
}

#[case]
fn every_run_ends_with_the_right_result_or_with_the_right_rank_blamed() {
    let faults = [
        "kill:",
        "pause:",
        "pause:for=0.3s,",
        "pause:for=9s,",
        "delay:by=0.1s,",
        "delay:by=7s,",
        "drop:",
        "drop:",
    ];
    let (links, mut dice) = ([cases(1..=7), other_collectives(2..=5)].concat(), Dice(6));
    let (mut succeeded, mut failed) = (0, 0);
    while succeeded + failed < 10_000 {
        let sound = format!(
            "bytes=1KiB&inputs=random&{}&seed={}",
            links[dice.below(links.len())],
            dice.below(99)
        );
        let ranks = scenario(&sound).ranks;
        let fault = |_| match dice.below(20) {
            0 => format!("shape:rank={}", dice.below(ranks)),
            1 => format!("dtype:rank={}", dice.below(ranks)),
            kind => format!(
                "{}rank={},step={}",
                faults[kind % faults.len()],
                dice.below(ranks),
                1 + dice.below(5)
            ),
        };
        let listed =
            (0..[0, 1, 1, 1, 2][(succeeded + failed) % 5]).map(fault).collect::<Vec<_>>().join(" ");
        let link = format!(
            "{sound}&fault={listed}&combine={}&emulate={}",
            ["0", "0.5s"][dice.below(2)],
            dice.below(2) * 999
        );
        let faulty = scenario(&link);
        // The fault may name a step or a message that this schedule does not have, or undo another.
        if faulty.job().is_err() || listed.matches("dtype").count() > 1 {
            continue;
        }
        let mut world = World::new(&faulty, 1 + dice.below(ranks + 1), 1);
        match world.play(&mut dice) {
            Ok(outputs) => {
                assert!(faulty.run.faults.iter().all(|fault| doom(fault).is_none()), "{link}");
                assert!(outputs == run(&scenario(&sound)).unwrap().outputs, "{link}");
                succeeded += 1;
            }
            Err(error) => {
                assert!(
                    faulty
                        .run
                        .faults
                        .iter()
                        .any(|fault| (doom(fault), Some(fault.rank))
                            == (Some(error.code), error.rank)),
                    "{link}: {error}"
                );
                assert!(world.now - world.moved_at <= TIMEOUT, "{link}");
                for rank_host in &mut world.rank_hosts {
                    rank_host.abort();
                    let is_over =
                        |state| matches!(state, State::Failed | State::Killed | State::Paused);
                    assert!(
                        rank_host.group().is_none()
                            && rank_host.statuses().iter().all(|status| is_over(status.state)),
                        "{link}"
                    );
                }
                failed += 1;
            }
        }
    }
    assert!(succeeded > 3000 && failed > 3000, "{succeeded} and {failed}");
}

fn played(link: &str, seed: u64) -> (World, Result<Vec<Block>, Error>) {
    let mut world = World::new(&scenario(link), 64, 1);
    let outcome = world.play(&mut Dice(seed));
    (world, outcome)
}

#[case]
fn neighbours_run_ahead_as_far_as_the_algorithm_lets_them() {
    let (world, outcome) = played("fault=kill:rank=2,step=2", 1);
    assert_eq!(outcome.unwrap_err().to_string(), "Rank 2 is lost: it has died.");
    let statuses: Vec<_> = world
        .rank_hosts
        .iter()
        .flat_map(RankHost::statuses)
        .map(|each| (each.steps_done, each.awaited))
        .collect();
    assert_eq!(statuses, [(2, vec![3]), (3, vec![0]), (1, vec![]), (1, vec![2])]);
}

#[case]
fn a_rank_with_another_tensor_is_named_with_both() {
    let cases = [
        ("count=6&fault=shape:rank=0,shape=8", 0, "Rank 0 holds 8 f32, but the others hold 6 f32."),
        ("shape=2x3&fault=shape:rank=3", 3, "Rank 3 holds 3×2 f32, but the others hold 2×3 f32."),
        ("fault=dtype:rank=1,dtype=f16", 1, "Rank 1 holds 4 f16, but the others hold 4 f32."),
    ];
    for (link, rank, said) in cases {
        let error = played(link, 1).1.unwrap_err();
        assert!(
            (error.code, error.rank) == (Code::IncoherentTensor, Some(rank))
                && error.to_string().starts_with(said),
            "{error}"
        );
    }
    let ragged = parse("inputs=1 1 1 1 1 1 1 1;1 1 1 1 1 1;1 1 1 1 1 1;1 1 1 1 1 1").unwrap_err();
    assert!(
        ragged.rank == Some(0)
            && ragged.to_string().contains("has 8 values but rank 1 (row 2) has 6"),
        "{ragged}"
    );
}

#[case]
fn a_message_of_an_earlier_run_never_reaches_a_later_one() {
    let call =
        |inputs: &str| scenario(&format!("algorithm=recursive-doubling&dtype=i32&inputs={inputs}"));
    let (mut earlier, mut later) =
        (World::new(&call("1 2;3 4"), 2, 1), World::new(&call("10 20;30 40"), 2, 2));
    earlier.advance(1, &mut Dice(1));
    let stale = earlier
        .events
        .into_values()
        .find_map(|event| if let Event::Arrive(message) = event { Some(message) } else { None });
    later.rank_hosts[0].deliver(stale.unwrap());
    let outputs = later.play(&mut Dice(1)).unwrap();
    assert_eq!(call("1;2").dtype.texts(&outputs[0]), ["40", "60"]);
}

#[case]
fn adding_in_arrival_order_changes_floats_from_run_to_run() {
    let results = |order: &str| {
        let link = format!("algorithm=tree:arity=3,order={order}&inputs=1e8;1;-1e8;1");
        let sums = (0..30)
            .map(|seed| scenario(&link).dtype.texts(&played(&link, seed).1.unwrap()[3]).remove(0));
        Vec::from_iter(BTreeSet::from_iter(sums))
    };
    assert_eq!(
        (results("rank"), results("arrival")),
        (vec!["1".to_owned()], ["0", "1", "2"].map(String::from).to_vec())
    );
    let proofs = ["rank", "arrival"]
        .map(|order| prove(&scenario(&format!("algorithm=tree:order={order}&ranks=3"))).unwrap());
    assert_eq!(proofs.map(|proof| (proof.correct, proof.ordered)), [(true, true), (true, false)]);
}

#[case]
fn emulated_links_take_the_textbook_time() {
    let mut supervisor =
        Supervisor::new(&scenario("algorithm=naive&emulate=100").job().unwrap(), 4);
    let last =
        (1..4).map(|rank| supervisor.arrival((rank, 0), 16, 0.0, 0.5, 0.0)).fold(0.0, f64::max);
    assert!(is_close(last, 100.0 * costed("algorithm=naive").phases[0].seconds));
}

#[case]
fn faults_are_read_as_lists_and_refused_where_they_cannot_happen() {
    let clean = scenario("fault=kill:rank=2,step=3;delay:rank=1,by=1s").run.faults;
    for typed in
        ["[kill:rank=2,step=3,delay:rank=1,by=1s]", "kill:2, step=3  delay: rank=1, by = 1 s"]
    {
        assert_eq!(scenario(&format!("fault={typed}")).run.faults, clean, "{typed}");
    }
    let cases = [
        ("fault=kill:rank=4", "no rank 4"),
        ("fault=kill:step=8", "no step 8"),
        ("fault=drop:rank=0,to=2", "nothing to drop"),
        ("fault=explode", "Use one of: kill"),
        ("fault=delay:by=61s", "to 60 s"),
        ("timeout=0", "from 0.05 s"),
        ("emulate=1e9", "the limit is 60 s"),
    ];
    for (link, cause) in cases {
        let error = parse(link).and_then(|scenario| scenario.job()).err().unwrap();
        assert!(error.to_string().contains(cause), "{link}: {error}");
    }
}

#[case]
fn a_fit_finds_the_constants_behind_noisy_times() {
    let (link, mut dice) =
        ("algorithm=halving-doubling&ranks=8&alpha=40us&bandwidth=3GB/s", Dice(2));
    let point = |bytes: u64| {
        [
            bytes as f64,
            costed(&format!("{link}&bytes={bytes}")).seconds
                * (0.99 + dice.below(2000) as f64 / 1e5),
        ]
    };
    let points: Vec<_> = (10..26).map(|power| 1 << power).map(point).collect();
    let fit = Fit::of(&scenario("algorithm=halving-doubling&ranks=8"), &points).unwrap();
    assert!(
        (fit.alpha / 40e-6 - 1.0).abs() < 0.02 && (fit.bandwidth.unwrap() / 3e9 - 1.0).abs() < 0.02
    );
    assert!(fit.residuals.iter().all(|residual| residual.abs() < 0.02));
    assert!(
        Fit::of(&scenario("ranks=8"), &points[..1]).is_err()
            && Fit::of(&scenario("ranks=1"), &points).is_err()
    );
}
