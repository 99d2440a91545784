use super::{Engine, Setting};
use crate::algorithms::Library;
use crate::data::{Dtype, Op};
use crate::execute::Divide;
use crate::named::Named;
use crate::schedule::Collective;
use crate::topology::Routing;

/// Every key of a scenario.
pub const KEYS: &[Setting] = &[
    Setting::new("collective", "allreduce", "What the ranks do together").one_of(Collective::NAMES),
    Setting::new(
        "algorithm",
        "ring; binomial for a rooted collective, pairwise for alltoall",
        "A name from the catalogue, or name:option=value,...",
    ),
    Setting::new(
        "program",
        "none",
        "The text of a program that records a schedule, in place of algorithm",
    ),
    Setting::new(
        "schedule",
        "none",
        "The text of a schedule file (JSON or MSCCL XML), in place of algorithm",
    ),
    Setting::new("ranks", "the rows of inputs, else 4", "The number of ranks"),
    Setting::new("ids", "none", "Distinct node ids in any order; sorted, they give the ranks"),
    Setting::new("root", "0", "The root of a rooted collective or algorithm"),
    Setting::new(
        "inputs",
        "digits while their sums are exact, else random",
        "One row of numbers per rank, or digits, or random",
    ),
    Setting::new("seed", "1", "The seed of random inputs, shuffled placement and hashed routing"),
    Setting::new(
        "count",
        "the length of a row, else one per chunk and at least ranks",
        "Elements per rank that are really run",
    ),
    Setting::new("shape", "none", "A tensor shape such as 3x8x5, in place of count"),
    Setting::new(
        "bytes",
        "the size of the data given, else 64MiB",
        "The size per rank that is costed; it allocates nothing",
    ),
    Setting::new("dtype", "f32", "The type of an element").one_of(Dtype::NAMES),
    Setting::new("op", "sum", "How elements are combined").one_of(Op::NAMES),
    Setting::new(
        "divide",
        "after",
        "When a mean divides: after, before, or by the square root on each side",
    )
    .one_of(Divide::NAMES),
    Setting::new(
        "library",
        "none",
        "The MPI library whose splits, folds and fallbacks to follow; allows algorithm auto",
    )
    .one_of(Library::NAMES),
    Setting::new("buffered", "inf", "The largest send that ends without its receive"),
    Setting::new(
        "flaw",
        "none",
        "A mistake to put into the schedule, such as double:rank=1,step=2",
    ),
    Setting::new("alpha", "5us", "Start-up time of a message"),
    Setting::new(
        "bandwidth",
        "25GiB/s",
        "One-way rate of a link, its time for a byte such as 0.04ns/B, or inf",
    ),
    Setting::new("gamma", "0", "Seconds per byte combined, such as 0.1ns/B"),
    Setting::new(
        "topology",
        "switch",
        "A name from the catalogue, name:option=value,... or the text of a topology file",
    ),
    Setting::new(
        "preset",
        "none",
        "Real hardware from the catalogue, as defaults for the keys that describe it",
    ),
    Setting::new("latency", "0", "Delay of a link, in the network model"),
    Setting::new("routing", "static", "How a message chooses among several paths")
        .one_of(Routing::NAMES),
    Setting::new(
        "placement",
        "linear",
        "Where ranks sit: linear, shuffled, or each rank's endpoint",
    ),
    Setting::new("slow", "none", "Links that are slower in one direction, such as h3>sw:10"),
    Setting::new("cut", "none", "Cables that are gone, such as h0>h1"),
    Setting::new("late", "none", "Ranks that start late, such as 3:5ms"),
    Setting::new("fault", "none", "What goes wrong in a run, such as kill:rank=2,step=3"),
    Setting::new(
        "timeout",
        "2s",
        "The time within which the other ranks of a run learn that one is lost",
    ),
    Setting::new("emulate", "0", "Holds each message of a run for this many times its α + bytes/W"),
    Setting::new(
        "jitter",
        "0",
        "The most that each message of a run is held for at random, on top",
    ),
    Setting::new("combine", "0", "The time that each combination takes in a run"),
    Setting::new("engine", "workers where there are any", "What runs the ranks")
        .one_of(Engine::NAMES),
    Setting::new("repeat", "1", "Timed repetitions of a run"),
];
