use crate::algorithms::Library;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::data::{Dtype, Op};
use crate::execute::{Divide, Engine};
use crate::gpu::Transport;
use crate::schedule::Collective;
use crate::topology::Routing;
use strum::VariantNames;

/// The keys that only a training step reads.
pub const TRAINING_KEYS: [&str; 4] = ["model", "tokens", "flops", "parallel"];

/// Every key of a scenario.
pub const KEYS: &[Setting] = &[
    Setting::new(
        "collective",
        StaticMsg::verbatim("allreduce"),
        description!("What the ranks do together"),
    )
    .one_of(Collective::VARIANTS),
    Setting::new(
        "algorithm",
        static_msg!("ring; binomial for a rooted collective, pairwise for alltoall"),
        description!("A name from the catalogue, or name:option=value,..."),
    ),
    Setting::new(
        "program",
        static_msg!("none"),
        description!("The text of a program that records a schedule, in place of algorithm"),
    ),
    Setting::new(
        "python",
        static_msg!("none"),
        description!("The text of a Python module that defines allreduce, in place of algorithm"),
    ),
    Setting::new(
        "schedule",
        static_msg!("none"),
        description!("The text of a schedule file (JSON or MSCCL XML), in place of algorithm"),
    ),
    Setting::new(
        "ranks",
        static_msg!("the rows of inputs, else 4"),
        description!("The number of ranks"),
    ),
    Setting::new(
        "ids",
        static_msg!("none"),
        description!("Distinct node ids in any order; sorted, they give the ranks"),
    ),
    Setting::new(
        "root",
        StaticMsg::verbatim("0"),
        description!("The root of a rooted collective or algorithm"),
    ),
    Setting::new(
        "inputs",
        static_msg!("digits while their sums are exact, else random"),
        description!("One row of numbers per rank, or digits, small or random"),
    ),
    Setting::new(
        "seed",
        StaticMsg::verbatim("1"),
        description!("The seed of random inputs, shuffled placement and hashed routing"),
    ),
    Setting::new(
        "count",
        static_msg!("the length of a row, else one per chunk and at least ranks"),
        description!("Elements per rank that are actually run"),
    ),
    Setting::new(
        "shape",
        static_msg!("none"),
        description!("A tensor shape such as 3x8x5, in place of count"),
    ),
    Setting::new(
        "bytes",
        static_msg!("the size of the data given, else 64MiB"),
        description!(
            "The size per rank that costs are computed for; no memory is allocated for it"
        ),
    ),
    Setting::new("dtype", StaticMsg::verbatim("f32"), description!("The type of an element"))
        .one_of(Dtype::VARIANTS),
    Setting::new("op", StaticMsg::verbatim("sum"), description!("How elements are combined"))
        .one_of(Op::VARIANTS),
    Setting::new(
        "divide",
        StaticMsg::verbatim("after"),
        description!("When a mean divides: after, before, or by the square root on each side"),
    )
    .one_of(Divide::VARIANTS),
    Setting::new(
        "library",
        static_msg!("none"),
        description!(
            "The MPI library whose splits, folds and fallbacks to follow; allows algorithm auto"
        ),
    )
    .one_of(Library::VARIANTS),
    Setting::new(
        "buffered",
        StaticMsg::verbatim("inf"),
        description!("The largest send that completes before its receive is posted"),
    ),
    Setting::new(
        "flaw",
        static_msg!("none"),
        description!("A mistake to put into the schedule, such as double:rank=1,step=2"),
    ),
    Setting::new("alpha", StaticMsg::verbatim("5us"), description!("Start-up time of a message")),
    Setting::new(
        "bandwidth",
        StaticMsg::verbatim("25GiB/s"),
        description!("One-way rate of a link, its time for a byte such as 0.04ns/B, or inf"),
    ),
    Setting::new(
        "gamma",
        StaticMsg::verbatim("0"),
        description!("Seconds per byte combined, such as 0.1ns/B"),
    ),
    Setting::new(
        "topology",
        StaticMsg::verbatim("switch"),
        description!(
            "A name from the catalogue, name:option=value,... or the text of a topology file"
        ),
    ),
    Setting::new(
        "preset",
        static_msg!("none"),
        description!("Real hardware from the catalogue, as defaults for the keys that describe it"),
    ),
    Setting::new(
        "gpu",
        static_msg!("none"),
        description!(
            "A GPU from the catalogue, or name:option=value,...; its usual node gives the defaults"
        ),
    ),
    Setting::new(
        "fabric",
        StaticMsg::verbatim("infiniband"),
        description!("What carries messages between nodes of GPUs"),
    )
    .one_of(Transport::VARIANTS),
    Setting::new(
        "latency",
        StaticMsg::verbatim("0"),
        description!("Delay of a link, in the network model"),
    ),
    Setting::new(
        "routing",
        StaticMsg::verbatim("static"),
        description!("How a message chooses among several paths"),
    )
    .one_of(Routing::VARIANTS),
    Setting::new(
        "placement",
        StaticMsg::verbatim("linear"),
        description!("Where ranks are placed: linear, shuffled, or each rank's endpoint"),
    ),
    Setting::new(
        "slow",
        static_msg!("none"),
        description!("Links that are slower in one direction, such as h3>sw:10"),
    ),
    Setting::new(
        "cut",
        static_msg!("none"),
        description!("Cables that are removed, such as h0>h1"),
    ),
    Setting::new("late", static_msg!("none"), description!("Ranks that start late, such as 3:5ms")),
    Setting::new(
        "fault",
        static_msg!("none"),
        description!("What goes wrong in a run, such as kill:rank=2,step=3"),
    ),
    Setting::new(
        "timeout",
        StaticMsg::verbatim("2s"),
        description!("The time within which the other ranks of a run learn that one is lost"),
    ),
    Setting::new(
        "emulate",
        StaticMsg::verbatim("0"),
        description!("Delays each message of a run by this many times its α + bytes/W"),
    ),
    Setting::new(
        "jitter",
        StaticMsg::verbatim("0"),
        description!("The largest random delay added to each message of a run"),
    ),
    Setting::new(
        "combine",
        StaticMsg::verbatim("0"),
        description!("The time that each combination takes in a run"),
    ),
    Setting::new(
        "engine",
        static_msg!("workers where available"),
        description!("What runs the ranks"),
    )
    .one_of(Engine::VARIANTS),
    Setting::new("repeat", StaticMsg::verbatim("1"), description!("Timed repetitions of a run")),
    Setting::new(
        "model",
        StaticMsg::verbatim("gpt2"),
        description!(
            "What a step trains: a name, the text of a config.json, a number such as 7B, or a list of tensors"
        ),
    ),
    Setting::new(
        "tokens",
        static_msg!("8192, or 64 images"),
        description!("Tokens for each GPU in a step"),
    ),
    Setting::new(
        "flops",
        static_msg!("from gpu, else 400T"),
        description!("The FLOP/s that one GPU achieves"),
    ),
    Setting::new(
        "parallel",
        StaticMsg::verbatim("ddp"),
        description!("ddp, zero-1, fsdp or hsdp, or name:option=value,..."),
    ),
];
