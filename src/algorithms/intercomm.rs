//! Allreduce between two groups: each ends with the reduction of the other's inputs.

use super::Setup;
use super::{Algorithm, Formula, Plan, binomial, ceil_log2};
use crate::base::error::{Error, Result};
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::schedule::{Buffer, Goal, Merge, Phase, Schedule, Span, Split};
use std::ops::Range;

const FIRST: Setting = Setting::new(
    "first",
    static_msg!("half the ranks, rounded down"),
    description!("The size of the first group"),
);

letters!(a, b, m);

pub static SERIAL: Algorithm = Algorithm {
    name: "intercomm-serial",
    title: static_msg!("Two groups, in turn"),
    family: static_msg!("Two groups"),
    idea: description!(
        "The second group reduces and sends its result across, and only then does the first group's \
         leader reduce and reply. Each group ends with the other's result, after the two reductions have \
         run in sequence."
    ),
    aliases: &[static_msg!("intercommunicator allreduce")],
    users: description!("Attributed to early MPICH"),
    source: description!("MPI_Allreduce on an intercommunicator"),
    options: &[FIRST],
    plan: serial,
    ..Algorithm::PLAIN
};

pub static EXCHANGE: Algorithm = Algorithm {
    name: "intercomm-exchange",
    title: static_msg!("Two groups, at once"),
    family: static_msg!("Two groups"),
    idea: description!(
        "Both groups reduce at the same time, and their leaders swap results and broadcast them. Each \
           group ends with the other's result, after only the longer of the two reductions."
    ),
    aliases: &[static_msg!("intercommunicator allreduce"), static_msg!("Dalcin's variant")],
    users: StaticMsg::verbatim("MPICH"),
    source: description!("MPICH, src/mpi/coll/allreduce"),
    options: &[FIRST],
    plan: exchange,
    ..Algorithm::PLAIN
};

struct Groups {
    first: Range<usize>,
    second: Range<usize>,
}

impl Groups {
    fn of(setup: &Setup) -> Result<Self> {
        let ranks = setup.ranks;
        if ranks < 2 {
            let name = setup.algorithm.name;
            return Err(Error::conflict(
                "ranks",
                msg!("{0} needs two groups, so at least 2 ranks.", name),
            ));
        }
        let first = setup.options.whole("first", 1..=ranks - 1)?.unwrap_or(ranks / 2);
        Ok(Self { first: 0..first, second: first..ranks })
    }

    fn both(&self, phase: fn(usize) -> Phase) -> Phase {
        Phase::abreast(vec![within(&self.first, phase), within(&self.second, phase)])
    }

    fn plan(self, algorithm: &'static Algorithm, mut phases: Vec<Phase>, formula: Formula) -> Plan {
        let spread =
            |_| msg!("each leader spreads the other group's result through its own group.");
        phases.push(self.both(binomial::broadcast).captioned(spread));
        let (first, second) = (self.first.len(), self.second.len());
        let goal = Goal { first_group: Some(first), ..Goal::allreduce(first + second) };
        let formula = formula
            .with(a, first, msg!("the first group's size"))
            .with(b, second, msg!("the second group's size"))
            .with(m, first.max(second), msg!("the larger of them"));
        Plan::new(
            algorithm,
            Schedule { goal, ..Schedule::new(first + second, Split::WHOLE, phases) },
            formula,
        )
    }
}

fn within(group: &Range<usize>, phase: fn(usize) -> Phase) -> Phase {
    phase(group.len()).on(group.clone())
}

fn exchange(setup: &Setup) -> Result<Plan> {
    let groups = Groups::of(setup)?;
    let leader = groups.second.start;
    let reduce = groups
        .both(binomial::reduce)
        .captioned(|_| msg!("both groups reduce towards their leaders at the same time."));
    let swap = Phase::new(msg!("swap"), 1, 2, move |rank, _, step| {
        if rank == 0 || rank == leader {
            step.send(leader - rank, Span::whole());
            step.receive(leader - rank, Span::whole(), Merge::Overwrite);
        }
    })
    .costing(1, 1.0, 0.0)
    .captioned(move |_| msg!("the leaders, ranks 0 and {0}, swap their groups' results.", leader));
    Ok(groups.plan(
        &EXCHANGE,
        vec![reduce, swap],
        Formula::exact(2 * ceil_log2(m) + 1, 2 * ceil_log2(m) + 1, ceil_log2(m)),
    ))
}

fn serial(setup: &Setup) -> Result<Plan> {
    let groups = Groups::of(setup)?;
    let leader = groups.second.start;
    let reduce = |group: &Range<usize>, name, which: StaticMsg| {
        let leader = group.start;
        let caption =
            move |_| msg!("the {0} group reduces towards its leader, rank {1}.", which, leader);
        within(group, binomial::reduce).named(name).captioned(caption)
    };
    let aside = || Span::whole().of(Buffer::SCRATCH);
    let across = Phase::new(msg!("send across"), 1, 1, move |rank, _, step| match rank {
        0 => step.receive(leader, aside(), Merge::Overwrite),
        _ if rank == leader => step.send(0, Span::whole()),
        _ => {}
    })
    .costing(1, 1.0, 0.0)
    .captioned(move |_| {
        msg!("rank {0} sends its group's result to rank 0, which sets it aside.", leader)
    });
    let reply = Phase::new(msg!("reply"), 1, 1, move |rank, _, step| match rank {
        0 => {
            step.send(leader, Span::whole());
            step.local(aside(), Span::whole(), Merge::Overwrite);
        }
        _ if rank == leader => step.receive(0, Span::whole(), Merge::Overwrite),
        _ => {}
    })
    .costing(1, 1.0, 0.0)
    .captioned(move |_| {
        msg!("rank 0 sends its group's result to rank {0} and keeps the one it set aside.", leader)
    });
    let phases = vec![
        reduce(&groups.second, msg!("first reduce"), static_msg!("second")),
        across,
        reduce(&groups.first, msg!("second reduce"), static_msg!("first")),
        reply,
    ];
    let reductions = || ceil_log2(a) + ceil_log2(b);
    let messages = || reductions() + ceil_log2(m) + 2;
    Ok(groups.plan(&SERIAL, phases, Formula::exact(messages(), messages(), reductions())))
}
