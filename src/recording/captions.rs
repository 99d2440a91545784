//! What is said before the first step of a run and after its last.

use crate::base::msg::Msg;
use crate::data::Op;
use crate::execute::{Job, Rank, Values};
use crate::schedule::Collective;

fn result_of(op: Op) -> Msg {
    match op {
        Op::Sum => msg!("sum"),
        Op::Prod => msg!("product"),
        Op::Min => msg!("minimum"),
        Op::Max => msg!("maximum"),
        Op::Mean => msg!("mean"),
        Op::Concat => msg!("concatenation"),
    }
}

/// What a correct run has achieved.
pub fn conclusion(job: &Job) -> Msg {
    let (goal, result) = (job.plan.schedule.goal, result_of(job.setup.op));
    let (ranks, root) = (goal.ranks, goal.root);
    match (goal.collective, goal.first_group) {
        (_, Some(_)) => msg!("each group holds the {0} of the other's data.", result),
        (Collective::Allreduce, _) => msg!("all {0} ranks hold the {1}.", ranks, result),
        (Collective::Reduce, _) => msg!("rank {0} holds the {1}.", root, result),
        (Collective::Broadcast, _) => msg!("all {0} ranks hold the data of rank {1}.", ranks, root),
        (Collective::ReduceScatter, _) => msg!("each rank holds its chunk of the {0}.", result),
        (Collective::Allgather, _) => msg!("all {0} ranks hold every chunk.", ranks),
        (Collective::Gather, _) => msg!("rank {0} holds every chunk.", root),
        (Collective::Scatter, _) => msg!("each rank holds its chunk."),
        (Collective::Alltoall, _) => msg!("each rank holds its chunk from every rank."),
    }
}

/// Who waits for whom in a run that cannot go on.
pub fn standstill(ranks: &[Rank<Values>]) -> Msg {
    const MOST_NAMED: usize = 4;
    let mut waits = Vec::new();
    for rank in ranks {
        if let Some(peer) = rank.awaited().first() {
            waits.push(msg!("rank {0} waits for rank {1}", rank.id(), peer));
        }
    }
    if waits.len() > MOST_NAMED {
        waits.truncate(MOST_NAMED - 1);
        waits.push(msg!("and so on"));
    }
    match waits.is_empty() {
        true => msg!("the run stops here."),
        false => msg!("the run stops here: {0}.", Msg::joined(waits, ", ")),
    }
}

/// What is to be done.
pub fn opening(job: &Job, is_still: bool) -> Msg {
    let result = result_of(job.setup.op);
    let (goal, root) = (job.plan.schedule.goal, job.setup.root);
    match (goal.collective, goal.first_group) {
        _ if is_still && goal.ranks == 1 => {
            msg!("a rank on its own already holds the result, so nothing is sent.")
        }
        _ if is_still && job.layout.elements() > 0 => {
            msg!("there is no message yet, so nothing moves.")
        }
        _ if is_still => msg!("there are no elements to move, so nothing is sent."),
        (_, Some(first)) => msg!(
            "the ranks below {0} and the rest must each end with the {1} of the other group's data.",
            first,
            result
        ),
        (Collective::Allreduce, _) => msg!(
            "each rank holds only its own data, and all must end with the {0} of everyone's.",
            result
        ),
        (Collective::Reduce, _) => msg!(
            "each rank holds only its own data, and rank {0} must end with the {1} of everyone's.",
            root,
            result
        ),
        (Collective::Broadcast, _) => {
            msg!("only rank {0} has the data, and all must end with it.", root)
        }
        (Collective::ReduceScatter, _) => msg!(
            "each rank holds only its own data, and rank r must end with chunk r of the {0}.",
            result
        ),
        (Collective::Allgather, _) => {
            msg!("each rank has one chunk, and all must end with every chunk.")
        }
        (Collective::Gather, _) => {
            msg!("each rank has one chunk, and rank {0} must end with every chunk.", root)
        }
        (Collective::Scatter, _) => {
            msg!("rank {0} has all the chunks, and rank r must end with chunk r.", root)
        }
        (Collective::Alltoall, _) => {
            msg!(
                "each rank has a chunk for every rank, and rank r must end with everyone's chunk r."
            )
        }
    }
}
