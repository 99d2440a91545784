use super::{Engine, Setting};
use crate::data::{Dtype, Op};
use crate::named::Named;

/// Every key of a scenario.
pub const KEYS: &[Setting] = &[
    Setting::new("algorithm", "ring", "A name from the catalogue, or name:option=value,..."),
    Setting::new("ranks", "the rows of inputs, else 4", "The number of ranks"),
    Setting::new("ids", "none", "Distinct node ids in any order; sorted, they give the ranks"),
    Setting::new("root", "0", "The rank that a rooted algorithm reduces to and broadcasts from"),
    Setting::new(
        "inputs",
        "digits while their sums are exact, else random",
        "One row of numbers per rank, or digits, or random",
    ),
    Setting::new("seed", "1", "The seed of random inputs"),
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
    Setting::new("alpha", "5us", "Start-up time of a message"),
    Setting::new("bandwidth", "25GiB/s", "One-way rate of a link, or inf"),
    Setting::new("gamma", "0", "Seconds per byte combined, such as 0.1ns/B"),
    Setting::new("topology", "switch", "A name from the catalogue, or name:option=value,..."),
    Setting::new("engine", "workers where there are any", "What runs the ranks")
        .one_of(Engine::NAMES),
    Setting::new("repeat", "1", "Timed repetitions of a run"),
];
