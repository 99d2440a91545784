//! Runs and costs a few algorithms natively: `cargo run --example ring`.

use allreduce_playground::{Result, Scenario, cost, run};

fn main() -> Result<()> {
    for algorithm in ["ring", "binomial", "halving-doubling"] {
        let scenario =
            Scenario::parse([("algorithm", algorithm), ("ranks", "6"), ("bytes", "64MiB")])?;
        let result = scenario.dtype.texts(&run(&scenario)?.outputs[0]).join(" ");
        println!(
            "{algorithm:>16}: {:6.3} ms, rank 0 holds {result}",
            cost(&scenario)?.seconds * 1e3
        );
    }
    Ok(())
}
