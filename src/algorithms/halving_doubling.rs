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
use crate::schedule::Collective::{Allgather, Allreduce, Broadcast, Reduce, ReduceScatter};
use crate::schedule::{Merge, Owners, Phase, Schedule, Span, Split};

letters!(Q, b);

pub static HALVING_DOUBLING: Algorithm = Algorithm {
    name: "halving-doubling",
    title: static_msg!("Halving-doubling"),
    family: static_msg!("Butterflies"),
    idea: description!(
        "Partners trade halves of what they still hold until each rank has one finished chunk, then \
           retrace their steps, doubling what they have. It sends as little as the ring in only 2 log₂P steps."
    ),
    aliases: &[StaticMsg::verbatim("Rabenseifner"), static_msg!("recursive halving and doubling")],
    users: description!("MPICH and Open MPI, for long messages; Gloo"),
    source: description!("MPICH, src/mpi/coll/allreduce"),
    collectives: &[Allreduce, ReduceScatter, Allgather, Reduce, Broadcast],
    counterparts: &[
        Counterpart::exact(Library::OpenMpi, "rabenseifner"),
        Counterpart::exact(Library::Mpich, "reduce_scatter_allgather"),
    ],
    options: &[Setting::new(
        "order",
        StaticMsg::verbatim("near"),
        description!("Which partner comes first"),
    )
    .one_of(&["near", "far"])],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let far_first = setup.options.text("order") == Some("far");
    match setup.collective {
        Allreduce => allreduce(setup, far_first),
        Reduce | Broadcast => Ok(rooted(setup, far_first)),
        _ => Ok(half(&HALVING_DOUBLING, setup, far_first)),
    }
}

fn allreduce(setup: &Setup, far_first: bool) -> Result<Plan> {
    let is_open_mpi = setup.library == Some(Library::OpenMpi);
    let fold = Fold { keeps_even: is_open_mpi, ..Fold::new(setup.ranks) };
    if let Some(fallback) = library_fallback(setup, fold) {
        return fallback;
    }
    let butterfly = Butterfly { fold, far_first };
    let phases = fold.around(fold.core, vec![butterfly.halving(), butterfly.doubling()]);
    let formula = match fold.extra {
        0 => halves::formula(Allreduce, log2(P)),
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

/// A reduce-scatter or an allgather. A rank that stands for two has the blocks of both.
pub fn half(algorithm: &'static Algorithm, setup: &Setup, far_first: bool) -> Plan {
    let (ranks, fold) = (setup.ranks, Fold::new(setup.ranks));
    let (butterfly, levels) = (Butterfly { fold, far_first }, fold.levels());
    // The order of the chunks is its own inverse.
    let finisher = |chunk| if levels == 0 { 0 } else { butterfly.picks(chunk, levels - 1) };
    let groups: Vec<Vec<usize>> =
        (0..fold.core).map(|chunk| fold.ranks_of(finisher(chunk)).collect()).collect();
    let owners = Owners::grouped(&groups);
    // No member keeps more blocks at any level than the first.
    let blocks = (1..=levels).map(|level| owners.start(fold.core >> level)).sum();
    let share = blocks as f64 / ranks as f64;
    let (first, phase, combined, last) = match setup.collective {
        Allgather => (fold.fold_blocks(), butterfly.doubling(), 0.0, fold.unfold(ranks)),
        _ => (fold.fold(ranks), butterfly.halving(), share, fold.unfold_blocks()),
    };
    let mut core = phase.with_blocks_of(&owners, 1, 0..1, 1).costing(levels, share, combined);
    if fold.extra > 0 {
        let is_allgather = setup.collective == Allgather;
        core = core.captioned(move |tick| match is_allgather {
            true => msg!(
                "{0} swap all the chunks that they have.",
                fold.partners(butterfly.bit(levels - 1 - tick))
            ),
            false => msg!(
                "{0} divide their chunks, and each combines those that it keeps.",
                fold.partners(butterfly.bit(tick))
            ),
        });
    }
    let phases = fold.between(Some(first), vec![core], Some(last));
    let schedule = Schedule {
        scattered_chunks: owners.scattered(fold.core, ranks - 1),
        ..Schedule::new(ranks, Split::Even(ranks), phases)
    };
    let mut formula = halves::formula(setup.collective, log2(P));
    if fold.extra > 0 {
        let combined = if setup.collective == Allgather { 0.into() } else { b / P + 1 };
        formula = Formula::exact(log2(Q) + 2, (b + 1) / P + 1, combined)
            .with(Q, fold.core, meaning_of_core())
            .with(
                b,
                blocks,
                msg!("the most blocks that two partners trade one way, summed over the steps"),
            );
    }
    Plan::new(algorithm, schedule, formula)
}

/// Rabenseifner's reduce, and the broadcast that is its mirror image.
fn rooted(setup: &Setup, far_first: bool) -> Plan {
    // The root must not sit out.
    let fold = Fold { keeps_even: setup.root.is_multiple_of(2), ..Fold::new(setup.ranks) };
    let (butterfly, is_reduce) = (Butterfly { fold, far_first }, setup.collective == Reduce);
    let scatter = butterfly.scatter(fold.member(setup.root).unwrap_or(0));
    let phases = if is_reduce {
        let gather = scatter.mirrored(msg!("gather"), Merge::Overwrite).captioned(move |tick| {
            let partners = fold.partners(butterfly.bit(fold.levels() - 1 - tick));
            msg!(
                "{0} join their finished chunks on the root's side, so that it has {1} of the {2}.",
                partners,
                2 << tick,
                fold.core
            )
        });
        fold.between(Some(fold.fold(fold.core)), vec![butterfly.halving(), gather], None)
    } else {
        fold.between(None, vec![scatter, butterfly.doubling()], Some(fold.unfold(fold.core)))
    };
    let mut formula = match fold.extra {
        0 => halves::formula(Allreduce, log2(P)),
        _ => Formula::exact(2 * log2(Q) + 1, 2 * (Q - 1) / Q + 1, (Q - 1) / Q + 1).with(
            Q,
            fold.core,
            meaning_of_core(),
        ),
    };
    if !is_reduce {
        formula.factors[2] = 0.into();
    }
    let schedule = Schedule::new(setup.ranks, Split::Even(fold.core), phases);
    Plan::new(&HALVING_DOUBLING, schedule, formula)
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

    /// The bits of a rank that have picked a half so far, the first of them highest.
    fn picks(self, rank: usize, level: usize) -> usize {
        match self.far_first {
            true => rank >> self.bit(level),
            false => rank.reverse_bits() >> (usize::BITS as usize - 1 - level),
        }
    }

    fn kept(self, rank: usize, level: usize) -> Span {
        let (picks, length) = (self.picks(rank, level), self.fold.core >> (level + 1));
        Span::chunks(picks * length..(picks + 1) * length)
    }

    /// The messages of the halving that lead away from `root`, which make a binomial tree.
    fn scatter(self, root: usize) -> Phase {
        let (ranks, levels) = (self.fold.core, self.fold.levels());
        Phase::new(msg!("scatter"), levels, ranks as u64 - 1, move |rank, level, step| {
            let partner = rank ^ (1 << self.bit(level));
            // The level at which a rank is reached is the last whose bit differs from the root's.
            let (way, own) = (self.picks(rank ^ root, levels - 1), ranks >> (level + 1));
            match way % (2 * own) {
                0 => step.send(partner, self.kept(partner, level)),
                rest if rest == own => {
                    step.receive(partner, self.kept(rank, level), Merge::Overwrite)
                }
                _ => {}
            }
        })
        .costing(levels, all_but_one(ranks), 0.0)
        .captioned(|_| {
            msg!("ranks that hold several chunks pass on the half that has farther to go.")
        })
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
