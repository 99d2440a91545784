use super::Setup;
use super::halves::{self, HALVES};
use super::ring::Rings;
use super::{Algorithm, P, Plan, all_but_one};
use crate::base::error::Result;
use crate::schedule::{Collective, Merge, Phase, Span, Split};

pub static BIDIRECTIONAL_RING: Algorithm = Algorithm {
    name: "bidirectional-ring",
    title: static_msg!("Two-way ring"),
    family: static_msg!("Rings"),
    idea: description!(
        "Data goes around the ring in both directions at once. That halves the time where each direction \
         has a link of its own, and gains nothing through the one port of the textbook model."
    ),
    aliases: &[static_msg!("bidirectional ring"), static_msg!("two-channel ring")],
    users: description!("TPU pods; NCCL, as two of its channels"),
    source: description!("How To Scale Your Model, on sharding"),
    collectives: HALVES,
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let (ranks, collective) = (setup.ranks, setup.collective);
    if collective == Collective::Allreduce {
        let rings = Rings { ranks, collective, channels: 2, segments: 1, owns_own: false };
        return rings.plan(&BIDIRECTIONAL_RING, setup, Split::Even(ranks), |channel| channel == 1);
    }
    let reduce_scatter = both_ways(ranks)
        .mirrored(msg!("reduce-scatter"), Merge::Prepend)
        .captioned(|_| msg!("partial sums close in on each chunk's owner from both sides."));
    Ok(halves::plan(&BIDIRECTIONAL_RING, setup, [reduce_scatter, both_ways(ranks)], P - 1))
}

/// An allgather in which each chunk goes halfway round in each direction.
fn both_ways(ranks: usize) -> Phase {
    Phase::new(
        msg!("allgather"),
        ranks / 2,
        ranks as u64 * (ranks as u64 - 1),
        move |rank, tick, step| {
            let (up, down) = (|hops| (rank + hops) % ranks, |hops| (rank + ranks - hops) % ranks);
            step.send(up(1), Span::chunk(down(tick)));
            step.receive(down(1), Span::chunk(down(tick + 1)), Merge::Overwrite);
            if tick < (ranks - 1) / 2 {
                step.send(down(1), Span::chunk(up(tick)));
                step.receive(up(1), Span::chunk(up(tick + 1)), Merge::Overwrite);
            }
        },
    )
    .costing(ranks - 1, all_but_one(ranks), 0.0)
    .captioned(move |tick| {
        msg!(
            "chunks move one more hop each way, so each rank has {0} of the {1}.",
            ranks.min(2 * tick + 3),
            ranks
        )
    })
}
