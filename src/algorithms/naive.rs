use super::Setup;
use super::library::{Counterpart, Library};
use super::{Algorithm, Formula, P, Plan, direct};
use crate::base::msg::Msg;
use crate::schedule::Collective::{Allreduce, Broadcast, Gather, Reduce, Scatter};
use crate::schedule::{Buffer, Merge, Phase, Schedule, Span, Split, Step};

pub static NAIVE: Algorithm = Algorithm {
    name: "naive",
    title: static_msg!("Naive"),
    family: static_msg!("Direct"),
    idea: description!(
        "Every rank sends its whole vector to one root, which combines them and sends the result back to \
         each. All messages queue at the root's port, so the time grows linearly with the number of \
         ranks."
    ),
    aliases: &[
        static_msg!("gather and broadcast"),
        static_msg!("basic linear"),
        static_msg!("centralized"),
    ],
    users: description!("Open MPI; Burn's centralized strategy"),
    source: description!("Open MPI, coll_base_allreduce.c"),
    collectives: &[Allreduce, Reduce, Broadcast, Gather, Scatter],
    counterparts: &[Counterpart::exact(Library::OpenMpi, "basic_linear")],
    rooted: true,
    plan: |setup| Ok(through_root(&NAIVE, setup)),
    ..Algorithm::PLAIN
};

/// A collective in which only the root talks to anyone.
pub fn through_root(algorithm: &'static Algorithm, setup: &Setup) -> Plan {
    let (ranks, root) = (setup.ranks, setup.root);
    let from_the_last =
        setup.library == Some(Library::OpenMpi) && setup.collective == Allreduce && root == 0;
    let broadcast = || {
        hand_out(msg!("broadcast"), ranks, root, false)
            .captioned(move |_| msg!("rank {0} sends its vector to every other rank, one after another through its one port.", root))
    };
    let scatter = || {
        hand_out(msg!("scatter"), ranks, root, true)
            .captioned(move |_| msg!("rank {0} sends chunk r to each rank r.", root))
    };
    let (split, phases, formula) = match setup.collective {
        Reduce => (
            Split::WHOLE,
            vec![reduce(ranks, root, false).named(msg!("reduce"))],
            Formula::exact(P - 1, P - 1, P - 1),
        ),
        Broadcast => (Split::WHOLE, vec![broadcast()], Formula::exact(P - 1, P - 1, 0)),
        Scatter => (Split::Even(ranks), vec![scatter()], Formula::exact(P - 1, (P - 1) / P, 0)),
        Gather => {
            let gather = scatter()
                .mirrored(msg!("gather"), Merge::Overwrite)
                .captioned(move |_| msg!("each rank r sends chunk r to rank {0}.", root));
            (Split::Even(ranks), vec![gather], Formula::exact(P - 1, (P - 1) / P, 0))
        }
        _ => (
            Split::WHOLE,
            vec![reduce(ranks, root, from_the_last), broadcast()],
            Formula::exact(2 * (P - 1), 2 * (P - 1), P - 1),
        ),
    };
    Plan::new(algorithm, Schedule::new(ranks, split, phases), formula)
}

fn reduce(ranks: usize, root: usize, from_the_last: bool) -> Phase {
    let others = ranks - 1;
    Phase::new(msg!("gather"), others.min(1), others as u64, move |rank, _, step| {
        match rank == root {
            false => step.send(root, Span::whole()),
            true if from_the_last => combine_from_the_last(step, ranks),
            true => direct::combine_in_order(step, ranks, root, |member| member, &Span::whole()),
        }
    })
    .costing(others, others as f64, others as f64)
    .captioned(move |_| {
        msg!(
            "every other rank sends its whole vector to rank {0}, which combines them one by one.",
            root
        )
    })
}

/// Open MPI's bracketing on rank 0: 0 ⊕ (1 ⊕ (2 ⊕ …)).
fn combine_from_the_last(step: &mut Step, ranks: usize) {
    let aside = || Span::whole().of(Buffer::SCRATCH);
    step.receive(ranks - 1, aside(), Merge::Overwrite);
    (1..ranks - 1).rev().for_each(|peer| step.receive(peer, aside(), Merge::Prepend));
    step.local(aside(), Span::whole(), Merge::Append);
}

/// The root sends each other rank its chunk, or the whole vector.
fn hand_out(name: Msg, ranks: usize, root: usize, by_chunk: bool) -> Phase {
    let (others, span) =
        (ranks - 1, move |rank| if by_chunk { Span::chunk(rank) } else { Span::whole() });
    Phase::new(name, others.min(1), others as u64, move |rank, _, step| match rank == root {
        false => step.receive(root, span(rank), Merge::Overwrite),
        true => {
            (0..ranks).filter(|&peer| peer != root).for_each(|peer| step.send(peer, span(peer)))
        }
    })
    .costing(others, others as f64 / if by_chunk { ranks as f64 } else { 1.0 }, 0.0)
}
