use super::Setup;
use super::fold::{Fold, meaning_of_core};
use super::halves;
use super::library::{Counterpart, Library};
use super::{
    Algorithm, Expression, Formula, P, Plan, all_but_one, log2, naive, recursive_doubling,
};
use crate::base::error::Result;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::data::Op;
use crate::schedule::{Collective, Merge, Phase, Schedule, Span, Split};

letters!(Q);

pub static HALVING_DOUBLING: Algorithm = Algorithm {
    name: "halving-doubling",
    title: static_msg!("Halving-doubling"),
    family: static_msg!("Butterflies"),
    idea: static_msg!(
        "Partners trade halves of what they still hold until each rank has one finished chunk, then \
           retrace their steps, doubling what they have. It sends as little as the ring in only 2 log₂P steps."
    ),
    aliases: &[StaticMsg::verbatim("Rabenseifner"), static_msg!("recursive halving and doubling")],
    users: static_msg!("MPICH and Open MPI, for long messages; Gloo"),
    source: static_msg!("MPICH, src/mpi/coll/allreduce"),
    counterparts: &[
        Counterpart::exact(Library::OpenMpi, "rabenseifner"),
        Counterpart::exact(Library::Mpich, "reduce_scatter_allgather"),
    ],
    options: &[Setting::new(
        "order",
        StaticMsg::verbatim("near"),
        static_msg!("Which partner comes first"),
    )
    .one_of(&["near", "far"])],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let is_open_mpi = setup.library == Some(Library::OpenMpi);
    let fold = Fold { keeps_even: is_open_mpi, ..Fold::new(setup.ranks) };
    if let Some(fallback) = library_fallback(setup, fold) {
        return fallback;
    }
    let butterfly = Butterfly { fold, far_first: setup.options.text("order") == Some("far") };
    let phases = fold.around(fold.core, vec![butterfly.halving(), butterfly.doubling()]);
    let formula = match fold.extra {
        0 => halves::formula(Collective::Allreduce, log2(P)),
        _ if is_open_mpi => Formula::exact(
            2 * log2(Q) + 3,
            2 * (Q - 1) / Q + 2,
            (Q - 1) / Q + Expression::from(1) / 2,
        )
        .with(Q, fold.core, meaning_of_core()),
        _ => Formula::exact(2 * log2(Q) + 2, 2 * (Q - 1) / Q + 2, (Q - 1) / Q + 1).with(
            Q,
            fold.core,
            meaning_of_core(),
        ),
    };
    let split = if is_open_mpi { Split::Halved(fold.levels()) } else { Split::Even(fold.core) };
    Ok(Plan::new(&HALVING_DOUBLING, Schedule::new(setup.ranks, split, phases), formula))
}

fn library_fallback(setup: &Setup, fold: Fold) -> Option<Result<Plan>> {
    let (library, other) = match setup.library? {
        Library::OpenMpi => ("Open MPI", &naive::NAIVE),
        Library::Mpich => ("MPICH", &recursive_doubling::RECURSIVE_DOUBLING),
    };
    let cause = match setup.op {
        _ if setup.elements < fold.core as u64 => msg!("fewer elements than chunks"),
        Op::Concat => msg!("an operator that does not commute"),
        _ => return None,
    };
    let why = msg!(
        "With {0}, {1} silently runs {2} instead of halving-doubling.",
        cause,
        library,
        other.name
    );
    Some(Plan::instead(setup, other, why))
}

#[derive(Clone, Copy)]
struct Butterfly {
    fold: Fold,
    far_first: bool,
}

impl Butterfly {
    /// The bit of a rank that picks its partner, and its half, at a level.
    fn bit(self, level: usize) -> usize {
        if self.far_first { self.fold.levels() - 1 - level } else { level }
    }

    fn kept(self, rank: usize, level: usize) -> Span {
        let chunks = self.fold.core;
        // The bits that have picked a half so far, the first of them highest.
        let picks = match self.far_first {
            true => rank >> self.bit(level),
            false => rank.reverse_bits() >> (usize::BITS as usize - 1 - level),
        };
        let length = chunks >> (level + 1);
        Span::chunks(picks * length..(picks + 1) * length)
    }

    fn halving(self) -> Phase {
        let (ranks, levels) = (self.fold.core, self.fold.levels());
        Phase::new(
            msg!("reduce-scatter"),
            levels,
            (ranks * levels) as u64,
            move |rank, level, step| {
                let partner = rank ^ (1 << self.bit(level));
                step.send(partner, self.kept(partner, level));
                step.receive(partner, self.kept(rank, level), Merge::in_rank_order(rank, partner));
            },
        )
        .costing(levels, all_but_one(ranks), all_but_one(ranks))
        .captioned(move |level| {
            msg!(
                "{0} trade halves, and each combines the 1/{1} of the vector that it keeps.",
                self.fold.partners(self.bit(level)),
                2 << level
            )
        })
    }

    fn doubling(self) -> Phase {
        let (ranks, levels) = (self.fold.core, self.fold.levels());
        self.halving().mirrored(msg!("allgather"), Merge::Overwrite).captioned(move |tick| {
            let partners = self.fold.partners(self.bit(levels - 1 - tick));
            msg!(
                "{0} swap what is finished, and each then has {1} of the {2} chunks.",
                partners,
                2 << tick,
                ranks
            )
        })
    }
}
