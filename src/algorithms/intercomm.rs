//! Allreduce between two groups: each ends with the reduction of the other's inputs.

use super::{Algorithm, Formula, Plan, binomial};
use crate::error::{Error, Result};
use crate::scenario::{Scenario, Setting};
use crate::schedule::{Buffer, Goal, Merge, Phase, Schedule, Span, Split};
use std::ops::Range;

const FIRST: Setting =
    Setting::new("first", "half the ranks, rounded down", "The size of the first group");

pub static SERIAL: Algorithm = Algorithm {
    name: "intercomm-serial",
    title: "Two groups, in turn",
    family: "Two groups",
    idea: "The second group reduces and sends its result across, and only then does the first group's \
           leader reduce and reply. Each group ends with the other's result, after the two reductions end to end.",
    aliases: &["intercommunicator allreduce"],
    users: "Attributed to early MPICH",
    source: "MPI_Allreduce on an intercommunicator",
    options: &[FIRST],
    plan: serial,
    ..Algorithm::PLAIN
};

pub static EXCHANGE: Algorithm = Algorithm {
    name: "intercomm-exchange",
    title: "Two groups, at once",
    family: "Two groups",
    idea: "Both groups reduce at the same time, and their leaders swap results and broadcast them. Each \
           group ends with the other's result, after only the longer of the two reductions.",
    aliases: &["intercommunicator allreduce", "Dalcin's variant"],
    users: "MPICH",
    source: "MPICH, src/mpi/coll/allreduce",
    options: &[FIRST],
    plan: exchange,
    ..Algorithm::PLAIN
};

struct Groups {
    first: Range<usize>,
    second: Range<usize>,
}

impl Groups {
    fn of(scenario: &Scenario) -> Result<Self> {
        let ranks = scenario.ranks;
        if ranks < 2 {
            let name = scenario.algorithm.name;
            return Err(Error::conflict(
                "ranks",
                format!("{name} needs two groups, so at least 2 ranks."),
            ));
        }
        let first = scenario.options.whole("first", 1..=ranks - 1)?.unwrap_or(ranks / 2);
        Ok(Self { first: 0..first, second: first..ranks })
    }

    fn both(&self, phase: fn(usize) -> Phase) -> Phase {
        Phase::abreast(vec![within(&self.first, phase), within(&self.second, phase)])
    }

    fn plan(
        self,
        algorithm: &'static Algorithm,
        mut phases: Vec<Phase>,
        factors: [&'static str; 3],
    ) -> Plan {
        let spread =
            |_| "each leader spreads the other group's result through its own group.".into();
        phases.push(self.both(binomial::broadcast).captioned(spread));
        let (a, b) = (self.first.len(), self.second.len());
        let goal = Goal { first_group: Some(a), ..Goal::allreduce(a + b) };
        let formula = Formula::exact(factors)
            .with("a", a, "the first group's size")
            .with("b", b, "the second group's size")
            .with("m", a.max(b), "the larger of them");
        Plan::new(
            algorithm,
            Schedule { goal, ..Schedule::new(a + b, Split::WHOLE, phases) },
            formula,
        )
    }
}

fn within(group: &Range<usize>, phase: fn(usize) -> Phase) -> Phase {
    phase(group.len()).on(group.clone())
}

fn exchange(scenario: &Scenario) -> Result<Plan> {
    let groups = Groups::of(scenario)?;
    let leader = groups.second.start;
    let reduce = groups
        .both(binomial::reduce)
        .captioned(|_| "both groups reduce towards their leaders at the same time.".into());
    let swap = Phase::new("swap", 1, 2, move |rank, _, step| {
        if rank == 0 || rank == leader {
            step.send(leader - rank, Span::whole());
            step.receive(leader - rank, Span::whole(), Merge::Overwrite);
        }
    })
    .costing(1, 1.0, 0.0)
    .captioned(move |_| format!("the leaders, ranks 0 and {leader}, swap their groups' results."));
    Ok(groups.plan(&EXCHANGE, vec![reduce, swap], ["2⌈log₂m⌉+1", "2⌈log₂m⌉+1", "⌈log₂m⌉"]))
}

fn serial(scenario: &Scenario) -> Result<Plan> {
    let groups = Groups::of(scenario)?;
    let leader = groups.second.start;
    let reduce = |group: &Range<usize>, name, which: &'static str| {
        let leader = group.start;
        let caption =
            move |_| format!("the {which} group reduces towards its leader, rank {leader}.");
        within(group, binomial::reduce).named(name).captioned(caption)
    };
    let aside = || Span::whole().of(Buffer::SCRATCH);
    let across = Phase::new("send across", 1, 1, move |rank, _, step| match rank {
        0 => step.receive(leader, aside(), Merge::Overwrite),
        _ if rank == leader => step.send(0, Span::whole()),
        _ => {}
    })
    .costing(1, 1.0, 0.0)
    .captioned(move |_| {
        format!("rank {leader} sends its group's result to rank 0, which sets it aside.")
    });
    let reply = Phase::new("reply", 1, 1, move |rank, _, step| match rank {
        0 => {
            step.send(leader, Span::whole());
            step.local(aside(), Span::whole(), Merge::Overwrite);
        }
        _ if rank == leader => step.receive(0, Span::whole(), Merge::Overwrite),
        _ => {}
    })
    .costing(1, 1.0, 0.0)
    .captioned(move |_| {
        format!(
            "rank 0 sends its group's result to rank {leader} and takes up the one it set aside."
        )
    });
    let phases = vec![
        reduce(&groups.second, "first reduce", "second"),
        across,
        reduce(&groups.first, "second reduce", "first"),
        reply,
    ];
    let messages = "⌈log₂a⌉+⌈log₂b⌉+⌈log₂m⌉+2";
    Ok(groups.plan(&SERIAL, phases, [messages, messages, "⌈log₂a⌉+⌈log₂b⌉"]))
}
