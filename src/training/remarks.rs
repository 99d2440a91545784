//! A step in words: why it waits, and what is taken for granted.

use super::job::achieved_share;
use super::model::{Kind, Samples};
use super::program::Program;
use super::timeline::{Timeline, load};
use super::{Cargo, Group, Parallel, TimedBy, Training};
use crate::base::compact;
use crate::base::msg::Msg;
use crate::base::words::{grouped, in_units, percent, short, time};
use crate::schedule::Collective;

/// A size to three digits, as the page writes it: in binary units, unless only decimal ones are exact.
pub fn size(bytes: u64) -> String {
    let [binary, decimal] = [1024, 1000].map(|radix| {
        let (number, unit) = in_units(bytes as f64, radix);
        let digits = short(number);
        (compact::float(&digits) == Some(number), format!("{digits} {unit}"))
    });
    if decimal.0 && !binary.0 { decimal.1 } else { binary.1 }
}

/// What the GPUs wait for most.
pub fn cause(
    training: &Training,
    program: &Program,
    line: &Timeline,
    lengths: &[f64],
) -> Option<Msg> {
    let (job, exposed) = (&training.job, line.seconds - program.compute());
    let waited = |cargo: Cargo| line.waited_for[cargo as usize];
    let most = |cargo| line.waited_for.iter().all(|&other| waited(cargo) >= other);
    let is_sharded = job.parallel.shards_weights();
    let total: f64 = lengths.iter().sum();
    Some(match program.requests.last() {
        _ if exposed <= 0.0 => return None,
        _ if training.late >= exposed / 2.0 => {
            msg!("A rank starts {0} late, and the others wait for it.", time(training.late))
        }
        _ if waited(Cargo::Activations) >= exposed / 2.0 => msg!(
            "The allreduces of tensor parallelism take {0}, and each layer must wait for them.",
            time(waited(Cargo::Activations))
        ),
        _ if !job.overlap => msg!("Overlap is off, so the GPUs wait for every collective."),
        _ if load(program, lengths, job) > 1.0 => msg!(
            "The network does not keep up: the collectives take {0}, and only {1} of that is hidden.",
            time(total),
            time((total + training.late - exposed).max(0.0))
        ),
        _ if most(Cargo::Weights) && !is_sharded => msg!(
            "The new weights are allgathered after the optimiser has run, when nothing is left to hide them."
        ),
        _ if most(Cargo::Weights) => msg!(
            "The network keeps up on the whole, but some weights take longer to gather than the layer before them takes to compute."
        ),
        Some(last)
            if !is_sharded
                && program
                    .requests
                    .iter()
                    .filter(|each| each.carries == Cargo::Gradients)
                    .count()
                    == 1 =>
        {
            msg!(
                "All {0} of gradients are in one bucket, which is only full when backward ends.",
                size(last.bytes)
            )
        }
        _ => tail(program, line),
    })
}

/// The gradients that are still on their way when backward ends.
fn tail(program: &Program, line: &Timeline) -> Msg {
    let end = line.work.last().map_or(0.0, |work| work.end);
    let is_tail = |at: &usize| {
        program.requests[*at].carries == Cargo::Gradients && line.requests[*at].end > end
    };
    let mut left =
        (0..program.requests.len()).filter(is_tail).map(|at| program.requests[at]).peekable();
    // Under hsdp the same gradients go through two groups.
    let group = left.peek().map(|request| request.group);
    let bytes =
        left.filter(|request| Some(request.group) == group).map(|request| request.bytes).sum();
    msg!(
        "The network keeps up on the whole, but the last {0} of gradients are still on their way when backward ends.",
        size(bytes)
    )
}

/// What the user should know of this step.
pub fn notes(training: &Training, is_rough: bool) -> Vec<Msg> {
    let (job, node) = (&training.job, training.nodes.size);
    let (is_hsdp, copies) = (job.parallel == Parallel::Hsdp, job.ranks / job.tensor);
    let harm = &training.scenario.network.impairments;
    let unpredicted =
        Vec::from_iter(["alpha", "gamma", "latency"].into_iter().filter(|key| training.has(key)));
    let notes = [
        (
            training.timed_by == TimedBy::Prediction && !unpredicted.is_empty(),
            msg!(
                "NCCL's times on real GPUs are predicted, which ignores {0}. For a sum worked by hand, name no GPU.",
                unpredicted.join(", ")
            ),
        ),
        (
            node.is_some_and(|size| job.tensor > size),
            msg!(
                "Tensor parallelism spans several nodes here, so its allreduces cross the network."
            ),
        ),
        (
            is_hsdp && copies > 1 && job.shard == copies,
            msg!("All the GPUs shard one copy of the model, so this is the same as FSDP."),
        ),
        (
            is_hsdp && copies > 1 && job.shard == 1,
            msg!(
                "Nothing is sharded, because no GPUs of a node are left over. To shard over several nodes, set the option shard."
            ),
        ),
        (
            training.timed_by == TimedBy::Textbook
                && !(harm.slow.is_empty() && harm.cut.is_empty()),
            msg!("The textbook model ignores slow and cut links."),
        ),
        (
            is_rough,
            msg!(
                "Simulating every size would take too long, so some times are scaled from those of other sizes."
            ),
        ),
    ];
    let notes = notes.into_iter().filter(|note| note.0).map(|note| note.1);
    training.notes.iter().cloned().chain(notes).collect()
}

/// The ways in which a predicted machine is unlike all that were measured.
pub fn outside_data(training: &Training) -> Vec<Msg> {
    let is_predicted = training.timed_by == TimedBy::Prediction && training.job.ranks > 1;
    let machine = training.nodes.machine.filter(|_| is_predicted);
    machine.map(|machine| machine.outside_data()).unwrap_or_default()
}

/// What is taken for granted, and then what is left out.
pub fn assumptions(training: &Training, program: &Program) -> Vec<Msg> {
    let Training { model, job, scenario, .. } = training;
    let mut all = Vec::new();
    all.extend(training.nodes.machine.map(|machine| machine.description()));
    all.push(match training.timed_by {
        TimedBy::Prediction => msg!("Each collective takes what NCCL is predicted to on a healthy machine."),
        TimedBy::Network if training.has_floor => msg!(
            "Each collective is simulated on the network, and takes at least what NCCL is predicted to on a healthy machine."
        ),
        TimedBy::Network => msg!("Each collective is simulated on the network, with the algorithm {0}.", scenario.algorithm.name),
        TimedBy::Textbook => msg!("Each collective takes the textbook time of the algorithm {0}.", scenario.algorithm.name),
    });
    all.extend(outside_data(training));
    let rate = short(job.flops / 1e12);
    all.push(match scenario.gpu {
        _ if training.has("flops") => {
            msg!("A GPU achieves {0} TFLOP/s.", rate)
        }
        Some(spec) => msg!(
            "A GPU achieves {0} TFLOP/s, which is {1}% of the {2}'s peak in 16 bits.",
            rate,
            percent(achieved_share(model)),
            spec.gpu.title
        ),
        None => msg!("No GPU is named, so one achieves {0} TFLOP/s, as an H100 might.", rate),
    });
    all.push(match model.kind {
        Kind::Transformer(_) => msg!(
            "Each weight of a matrix takes 2 FLOP a token in forward and 4 in backward. Attention's scores are not counted."
        ),
        Kind::Convolutional => msg!(
            "Forward takes {0} GFLOP for an image of 224 × 224, and backward twice that.",
            short(model.flops() / 1e9)
        ),
        _ => msg!("Each parameter takes 2 FLOP a token in forward and 4 in backward."),
    });
    if model.kind == Kind::Count || model.kind == Kind::List && job.tensor > 1 {
        all.push(msg!(
            "The model is taken for a usual transformer of its size, with {0} of width {1}.",
            plural!(model.layers, "{0} layer", "{0} layers"),
            grouped(model.width)
        ));
    }
    if job.tensor > 1 {
        all.push(msg!(
            "Each group of {0} GPUs works on all their {1} tokens, and allreduces them four times a layer.",
            job.tensor,
            grouped((job.tokens * job.tensor as f64).round() as u64)
        ));
    }
    if program.requests.iter().any(|request| {
        request.collective == Collective::Allgather || request.group == Group::Tensor
    }) {
        all.push(msg!(
            "Weights and activations are sent as {0}, like the gradients.",
            job.dtype.as_ref()
        ));
    }
    if program.requests.iter().any(|request| request.group != program.requests[0].group) {
        all.push(msg!(
            "Collectives of different groups run side by side, and do not slow each other."
        ));
    }
    all.push(msg!("Memory is for Adam. It leaves out activations, buffers and the layers that are gathered for a moment."));
    all.push(match model.samples() {
        Samples::Tokens => msg!(
            "Left out: communication slowing the compute, pipelining, gradient accumulation, recomputed activations, loading data and the optimiser's own time."
        ),
        Samples::Images => msg!(
            "Left out: communication slowing the compute, pipelining, gradient accumulation, loading images and the optimiser's own time."
        ),
    });
    all
}
