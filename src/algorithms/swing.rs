use super::fold::{CORE, Fold};
use super::halves::{self, LOGARITHMIC};
use super::{Algorithm, Formula, Plan, all_but_one, log2_up, recursive_doubling};
use crate::error::Result;
use crate::scenario::{Scenario, Setting};
use crate::schedule::{Collective, Merge, Phase, Schedule, Span, Split};

pub static SWING: Algorithm = Algorithm {
    name: "swing",
    title: "Swing",
    family: "Butterflies",
    idea: "Partners swing left and right round a ring at distances 1, 1, 3, 5, 11, …, about two thirds of \
           recursive doubling's. The textbook cost is the same, and the gain is in hops and shared links on a torus.",
    aliases: &["Bine butterfly", "negabinary butterfly"],
    users: "Research, on tori",
    source: "De Sensi et al., NSDI 2024, arXiv 2401.09356",
    options: &[Setting::new(
        "form",
        "bandwidth",
        "Whether partners trade chunks or swap whole vectors",
    )
    .one_of(&["bandwidth", "latency"])],
    plan,
    ..Algorithm::PLAIN
};

/// The signed distance at a level: 1, −1, 3, −5, 11, …
fn offset(level: usize) -> i64 {
    (1 - (-2i64).pow(level as u32 + 1)) / 3
}

fn partner(ranks: usize, rank: usize, level: usize) -> usize {
    let offset = if rank.is_multiple_of(2) { offset(level) } else { -offset(level) };
    (rank as i64 + offset).rem_euclid(ranks as i64) as usize
}

fn plan(scenario: &Scenario) -> Result<Plan> {
    let ranks = scenario.ranks;
    if scenario.options.text("form") == Some("latency") {
        let fold = Fold::new(ranks);
        let exchange = recursive_doubling::exchange(fold, partner).captioned(|level| {
            format!(
                "partners {} apart round the ring swap whole vectors and combine them.",
                offset(level).abs()
            )
        });
        return Ok(recursive_doubling::plan_of(&SWING, fold, exchange));
    }
    // Partners pair even with odd, so an odd number of ranks folds one into its neighbour.
    let extra = usize::from(ranks % 2 == 1 && ranks > 1);
    let fold = Fold { core: ranks - extra, extra, keeps_even: false };
    let (core, levels) = (fold.core, log2_up(fold.core));
    let reduce_scatter = allgather(core).mirrored("reduce-scatter", Merge::Append).captioned(|level| {
        format!("partners {} apart round the ring trade the chunks that the other will go on to reach.", offset(level).abs())
    });
    let allgather = allgather(core).captioned(move |tick| {
        format!(
            "partners {} apart round the ring swap finished chunks.",
            offset(levels - 1 - tick).abs()
        )
    });
    let formula = match extra {
        0 => halves::formula(Collective::Allreduce, LOGARITHMIC),
        _ => Formula::exact(["2⌈log₂Q⌉+2", "2(Q−1)/Q+2", "(Q−1)/Q+1"]).with(
            "Q",
            core,
            if core.is_power_of_two() { CORE } else { "P−1" },
        ),
    };
    let schedule =
        Schedule::new(ranks, Split::Even(core), fold.around(core, vec![reduce_scatter, allgather]));
    Ok(Plan::new(
        &SWING,
        Schedule { scattered_chunks: 2 * core as u64 * core as u64, ..schedule },
        formula,
    ))
}

/// The ranks that `rank` reaches, itself included, in the levels after `level`; sorted.
fn reach(ranks: usize, rank: usize, level: usize) -> Vec<usize> {
    let mut reached = vec![rank];
    for later in level + 1..log2_up(ranks) {
        (0..reached.len()).for_each(|at| reached.push(partner(ranks, reached[at], later)));
    }
    reached.sort_unstable();
    reached.dedup();
    reached
}

fn allgather(ranks: usize) -> Phase {
    let levels = log2_up(ranks);
    Phase::new("allgather", levels, (ranks * levels) as u64, move |rank, tick, step| {
        let level = levels - 1 - tick;
        let peer = partner(ranks, rank, level);
        let (own, theirs) = (reach(ranks, rank, level), reach(ranks, peer, level));
        // The two overlap unless the number of ranks is a power of two.
        let only = |these: &[usize], not: &[usize]| {
            Span::listed(these.iter().copied().filter(|chunk| not.binary_search(chunk).is_err()))
        };
        step.send(peer, only(&own, &theirs));
        step.receive(peer, only(&theirs, &own), Merge::Overwrite);
    })
    .costing(levels, all_but_one(ranks), 0.0)
}
