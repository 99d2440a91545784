use super::Setup;
use super::direct::{combine_in_order, others};
use super::{Accuracy, Algorithm, Formula, P, Plan};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

letters!(e, k, m);

pub static RECURSIVE_MULTIPLYING: Algorithm = Algorithm {
    name: "recursive-multiplying",
    title: static_msg!("Recursive multiplying"),
    family: static_msg!("Butterflies"),
    idea: description!(
        "Groups of k ranks swap whole vectors and all combine them in the same order, so the ranks that \
           agree multiply by k at each step. A larger k takes fewer steps, which pays only where a rank has several ports."
    ),
    aliases: &[
        static_msg!("radix-k"),
        static_msg!("k-ary butterfly"),
        static_msg!("recursive exchange"),
    ],
    users: description!("MPICH 4.3, on request"),
    source: description!("MPICH, src/mpi/coll/allreduce"),
    options: &[Setting::new(
        "radix",
        StaticMsg::verbatim("2"),
        description!("The size k of a group, from 2"),
    )],
    for_the_stage: "radix=3",
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let ranks = setup.ranks;
    let radix = setup.options.whole("radix", 2..=limits::RANKS)?.unwrap_or(2).min(ranks.max(2));
    let levels = ranks.ilog(radix) as usize;
    let (core, swaps) = (radix.pow(levels as u32), (radix - 1) * levels);
    let exchange = Phase::new(msg!("exchange"), levels, core as u64 * swaps as u64, move |rank, level, step| {
        let distance = radix.pow(level as u32);
        let digit = rank / distance % radix;
        let member = |other: usize| rank - digit * distance + other * distance;
        others(radix, digit).for_each(|other| step.send(member(other), Span::whole()));
        combine_in_order(step, radix, digit, member, &Span::whole());
    })
    .on(0..core)
    .costing(swaps, swaps as f64, swaps as f64)
    .captioned(move |level| {
        let distance = radix.pow(level as u32);
        msg!("groups of {0} ranks, {1} apart, swap whole vectors and combine them, so {2} then agree.", radix, distance, distance * radix)
    });
    let fold = unfold(ranks, core).mirrored(msg!("fold"), Merge::Append).captioned(move |_| {
        msg!(
            "to leave a power of {0}, each rank r from {1} on gives its vector to rank r mod {2}.",
            radix,
            core,
            core
        )
    });
    let schedule = Schedule::new(ranks, Split::WHOLE, vec![fold, exchange, unfold(ranks, core)]);
    // After a fold the members of a group reach their swaps at different times, and can get in each other's way.
    let accuracy = if core == ranks || radix == 2 { Accuracy::Exact } else { Accuracy::Estimate };
    let formula = Formula {
        accuracy,
        ..Formula::exact((k - 1) * m + 2 * e, (k - 1) * m + 2 * e, (k - 1) * m + e)
    }
    .with(k, radix, msg!("the radix"))
    .with(m, levels, msg!("the exponent of the largest power of k within {0}", P.to_msg()))
    .with(e, (ranks - 1) / core, msg!("the most ranks folded into one"));
    Ok(Plan { copies_in_flight: radix - 1, ..Plan::new(&RECURSIVE_MULTIPLYING, schedule, formula) })
}

fn unfold(ranks: usize, core: usize) -> Phase {
    let most = (ranks - 1) / core;
    Phase::new(msg!("unfold"), most.min(1), (ranks - core) as u64, move |rank, _, step| {
        match rank < core {
            true => {
                (rank + core..ranks).step_by(core).for_each(|extra| step.send(extra, Span::whole()))
            }
            false => step.receive(rank % core, Span::whole(), Merge::Overwrite),
        }
    })
    .costing(most, most as f64, 0.0)
    .captioned(|_| msg!("each rank that was idle gets the result."))
}
