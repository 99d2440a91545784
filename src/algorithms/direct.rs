//! Algorithms in which every rank sends straight to every other.

use super::Setup;
use super::halves::{self, HALVES};
use super::{Algorithm, Formula, P, Plan, all_but_one, naive};
use crate::base::error::Result;
use crate::base::msg::{Msg, StaticMsg};
use crate::base::options::Setting;
use crate::schedule::{Buffer, Collective, Merge, Phase, Schedule, Span, Split, Step};
use strum::VariantArray;

pub static ONE_SHOT: Algorithm = Algorithm {
    name: "one-shot",
    title: static_msg!("One-shot"),
    family: static_msg!("Direct"),
    idea: description!(
        "Every rank sends its whole vector to every other, and each adds them all up itself. It is one \
           step where ranks can read each other at once, and P−1 whole vectors through a single port."
    ),
    aliases: &[static_msg!("allgather and reduce"), static_msg!("all-pairs")],
    users: description!("vLLM and TensorRT-LLM, for short messages within a node"),
    source: description!("vLLM, csrc/custom_all_reduce.cuh"),
    options: &[Setting::new(
        "order",
        StaticMsg::verbatim("rank"),
        description!("Whether all add in rank order, or each starts with its own"),
    )
    .one_of(&["rank", "own"])],
    plan: one_shot,
    ..Algorithm::PLAIN
};

pub static TWO_SHOT: Algorithm = Algorithm {
    name: "two-shot",
    title: static_msg!("Two-shot"),
    family: static_msg!("Direct"),
    idea: description!(
        "Each rank collects one chunk from everyone and reduces it, then sends the finished chunk to \
           everyone. It moves as little as the ring in only two steps, given a path between every pair."
    ),
    aliases: &[
        static_msg!("direct reduce-scatter and allgather"),
        static_msg!("sharded parameter server"),
    ],
    users: description!("vLLM and TensorRT-LLM, for longer messages within a node"),
    source: description!("vLLM, csrc/custom_all_reduce.cuh"),
    collectives: HALVES,
    plan: |setup| Ok(two_shot(&TWO_SHOT, setup)),
    ..Algorithm::PLAIN
};

pub static DIRECT: Algorithm = Algorithm {
    name: "direct",
    title: static_msg!("Direct"),
    family: static_msg!("Direct"),
    idea: description!(
        "Each piece of data goes straight to where it is needed, in one step. Nothing is forwarded, so \
           the messages queue at the busiest port; as an allreduce this is two-shot."
    ),
    aliases: &[static_msg!("linear"), static_msg!("flat")],
    users: description!("MPI libraries, on few ranks"),
    source: description!("Open MPI's basic_linear collectives"),
    collectives: Collective::VARIANTS,
    plan: direct,
    ..Algorithm::PLAIN
};

/// Members of a group `0..size`, starting after `own`, so that no two aim at the same one at once.
pub fn others(size: usize, own: usize) -> impl Iterator<Item = usize> {
    (1..size).map(move |offset| (own + offset) % size)
}

/// Receives from the other members of a group and combines `span` as ((0 ⊕ 1) ⊕ 2) ⊕ …, so that
/// every member gets the same bits. `rank` gives a member's rank.
pub fn combine_in_order(
    step: &mut Step,
    size: usize,
    own: usize,
    rank: impl Fn(usize) -> usize,
    span: &Span,
) {
    let aside = span.clone().of(Buffer::SCRATCH);
    match own {
        0 => {}
        1 => step.receive(rank(0), span.clone(), Merge::Prepend),
        _ => {
            step.receive(rank(0), aside.clone(), Merge::Overwrite);
            (1..own).for_each(|member| step.receive(rank(member), aside.clone(), Merge::Append));
            step.local(aside, span.clone(), Merge::Prepend);
        }
    }
    (own + 1..size).for_each(|member| step.receive(rank(member), span.clone(), Merge::Append));
}

/// One step in which every rank sends every other `share` of a vector.
fn all_pairs(
    name: Msg,
    ranks: usize,
    share: f64,
    combines: bool,
    program: impl Fn(usize, &mut Step) + 'static,
) -> Phase {
    Phase::new(
        name,
        usize::from(ranks > 1),
        ranks as u64 * (ranks as u64 - 1),
        move |rank, _, step| program(rank, step),
    )
    .costing(ranks - 1, share, if combines { share } else { 0.0 })
}

fn one_shot(setup: &Setup) -> Result<Plan> {
    let (ranks, own_first) = (setup.ranks, setup.options.text("order") == Some("own"));
    let exchange =
        all_pairs(msg!("exchange"), ranks, (ranks - 1) as f64, true, move |rank, step| {
            others(ranks, rank).for_each(|peer| step.send(peer, Span::whole()));
            if own_first {
                (0..ranks)
                    .filter(|&peer| peer != rank)
                    .for_each(|peer| step.receive(peer, Span::whole(), Merge::Append));
            } else {
                combine_in_order(step, ranks, rank, |member| member, &Span::whole());
            }
        })
        .captioned(move |_| {
            let order =
                if own_first { msg!("starting with its own") } else { msg!("in rank order") };
            msg!(
                "every rank sends its whole vector to every other, and combines them all {0}.",
                order
            )
        });
    let plan = Plan::new(
        &ONE_SHOT,
        Schedule::new(ranks, Split::WHOLE, vec![exchange]),
        Formula::exact(P - 1, P - 1, P - 1),
    );
    Ok(Plan { copies_in_flight: ranks - 1, has_own_orders: own_first, ..plan })
}

fn two_shot(algorithm: &'static Algorithm, setup: &Setup) -> Plan {
    let ranks = setup.ranks;
    let reduce_scatter =
        all_pairs(msg!("reduce-scatter"), ranks, all_but_one(ranks), true, move |rank, step| {
            others(ranks, rank).for_each(|peer| step.send(peer, Span::chunk(peer)));
            combine_in_order(step, ranks, rank, |member| member, &Span::chunk(rank));
        })
        .captioned(|_| {
            msg!("every rank sends chunk r to rank r, which combines them in rank order.")
        });
    let allgather = swap(msg!("allgather"), ranks, |rank, _| rank)
        .captioned(|_| msg!("every rank sends its finished chunk to every other."));
    halves::plan(algorithm, setup, [reduce_scatter, allgather], P - 1)
}

/// Every rank sends each peer the chunk `sent(rank, peer)`, which lands in the chunk of the sender.
fn swap(name: Msg, ranks: usize, sent: fn(usize, usize) -> usize) -> Phase {
    all_pairs(name, ranks, all_but_one(ranks), false, move |rank, step| {
        for peer in others(ranks, rank) {
            step.send(peer, Span::chunk(sent(rank, peer)));
            step.receive(peer, Span::chunk(peer), Merge::Overwrite);
        }
    })
}

fn direct(setup: &Setup) -> Result<Plan> {
    let ranks = setup.ranks;
    Ok(match setup.collective {
        collective if collective.is_rooted() => naive::through_root(&DIRECT, setup),
        Collective::Alltoall => {
            let phase = swap(msg!("exchange"), ranks, |_, peer| peer).captioned(|_| {
                msg!(
                    "every rank sends chunk r to rank r, which stores it in the sender's position."
                )
            });
            Plan::new(
                &DIRECT,
                Schedule::new(ranks, Split::Even(ranks), vec![phase]),
                halves::formula(Collective::Alltoall, P - 1),
            )
        }
        _ => two_shot(&DIRECT, setup),
    })
}
