use super::Setup;
use super::pipeline::{self, SEGMENT, SEGMENTS};
use super::{Algorithm, Formula, P, Plan, all_but_one};
use crate::base::error::Result;
use crate::schedule::Collective::{Allreduce, Broadcast, Gather, Reduce, Scatter};
use crate::schedule::{Merge, Phase, Schedule, Span, Split};
use crate::topology::KaryTree;

letters!(K);

pub static CHAIN: Algorithm = Algorithm {
    name: "chain",
    title: static_msg!("Pipelined chain"),
    family: static_msg!("Trees"),
    idea: description!(
        "The vector is cut into segments that follow each other down a line of ranks, collecting \
           contributions, and then back out. With many segments every link is busy, and the time tends to \
           that of sending the vector twice."
    ),
    aliases: &[static_msg!("pipeline"), static_msg!("linear pipeline")],
    users: description!("Open MPI's reduce and broadcast; NCCL's tree within a node"),
    source: description!("Open MPI, coll_base_reduce.c"),
    collectives: &[Allreduce, Reduce, Broadcast],
    options: &[SEGMENTS, SEGMENT],
    rooted: true,
    plan: |setup| chain(&CHAIN, setup),
    ..Algorithm::PLAIN
};

fn chain(algorithm: &'static Algorithm, setup: &Setup) -> Result<Plan> {
    let (ranks, root) = (setup.ranks, setup.root);
    let segments = pipeline::segments(setup, 1, ranks - 1)?;
    let outward = || {
        pipeline::down(KaryTree::line(ranks), 0..segments, 1, 1.0 / segments as f64)
            .rooted_at(root, ranks)
    };
    let reduce = outward().mirrored(msg!("reduce"), Merge::Append).captioned(move |_| {
        msg!(
            "each segment in the pipeline moves one rank towards rank {0} and is combined there.",
            root
        )
    });
    let broadcast = outward().captioned(move |_| {
        msg!("each segment in the pipeline moves one rank further from rank {0}.", root)
    });
    let (phases, formula) = match setup.collective {
        _ if ranks == 1 => (vec![], Formula::exact(0, 0, 0)),
        Reduce => (vec![reduce], Formula::exact(P + K - 2, (P + K - 2) / K, (P + K - 2) / K)),
        Broadcast => (vec![broadcast], Formula::exact(P + K - 2, (P + K - 2) / K, 0)),
        _ => (
            vec![reduce, broadcast],
            Formula::exact(2 * (P + K - 2), 2 * (P + K - 2) / K, (P + K - 2) / K),
        ),
    };
    let formula = formula.with(K, segments, pipeline::meaning_of_segments());
    Ok(Plan::new(algorithm, Schedule::new(ranks, Split::Even(segments), phases), formula))
}

/// A rooted collective on a ring, which is a chain that starts at the root.
pub fn along_ring(ring: &'static Algorithm, setup: &Setup) -> Result<Plan> {
    let (ranks, root) = (setup.ranks, setup.root);
    let phase =
        match setup.collective {
            Scatter => scatter(ranks, root),
            Gather => scatter(ranks, root).mirrored(msg!("gather"), Merge::Overwrite).captioned(
                move |_| msg!("each chunk on its way moves one rank nearer to rank {0}.", root),
            ),
            _ => return chain(ring, setup),
        };
    Ok(Plan::new(
        ring,
        Schedule::new(ranks, Split::Even(ranks), vec![phase]),
        Formula::exact(P - 1, (P - 1) / P, 0),
    ))
}

/// The root sends the chunks out one by one, the farthest first, so that all arrive together.
fn scatter(ranks: usize, root: usize) -> Phase {
    let hops = ranks - 1;
    Phase::new(msg!("scatter"), hops, ranks as u64 * hops as u64 / 2, move |rank, tick, step| {
        let sent_by = |sender: usize| Span::chunk((root + hops + sender - tick) % ranks);
        if rank <= tick {
            step.send(rank + 1, sent_by(rank));
        }
        if rank > 0 {
            step.receive(rank - 1, sent_by(rank - 1), Merge::Overwrite);
        }
    })
    .busy_during(move |rank| rank.saturating_sub(1)..hops)
    .rooted_at(root, ranks)
    .costing(hops, all_but_one(ranks), 0.0)
    .captioned(move |_| {
        msg!("rank {0} sends out another chunk, and those on their way move one rank on.", root)
    })
}
