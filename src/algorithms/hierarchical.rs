use super::levels::{Level, stack};
use super::{ALGORITHMS, Algorithm, Formula, Plan, binomial, choose, choose_among, locality, ring};
use crate::error::{Error, Result};
use crate::limits;
use crate::scenario::{Scenario, Setting};
use crate::schedule::Collective::{Allgather, Allreduce, Broadcast, Reduce, ReduceScatter};
use crate::topology::squarest;

pub static HIERARCHICAL: Algorithm = Algorithm {
    name: "hierarchical",
    title: "Hierarchical",
    family: "Shaped to the network",
    idea: "Ranks first reduce inside their node, where links are fast, then allreduce between nodes, and last hand \
           the result out inside the node. One leader can speak for a node, or each of its ranks for one shard.",
    aliases: &["two-level", "leader-based", "multi-leader"],
    users: "MPICH and Burn, with leaders; Open MPI's han",
    source: "MPICH, src/mpi/coll/allreduce",
    options: &[
        Setting::new(
            "form",
            "sharded",
            "Whether each rank of a node takes a shard, or one leader takes all",
        )
        .one_of(&["sharded", "leader"]),
        Setting::new("inner", "ring; binomial with leaders", "The algorithm inside a node"),
        Setting::new("outer", "ring", "The algorithm between nodes"),
        Setting::new(
            "per-node",
            "the topology's nodes, else about √P",
            "Consecutive ranks that count as a node",
        ),
    ],
    at_home_on: &["cluster", "rail", "leaf-spine", "fat-tree", "dragonfly"],
    plan,
    ..Algorithm::PLAIN
};

fn plan(scenario: &Scenario) -> Result<Plan> {
    let (nodes, mut notes) = (nodes(scenario)?, Vec::new());
    let size = nodes.iter().map(Vec::len).max().unwrap_or(1);
    let mut is_sharded = scenario.options.text("form") != Some("leader");
    if is_sharded && nodes.iter().any(|node| node.len() != size) {
        notes.push("The nodes differ in size, so leaders stand in for shards.".into());
        is_sharded = false;
    }
    let (usual, shards, names, [inward, outward]) = match is_sharded {
        true => (
            &ring::RING,
            size,
            ["local reduce-scatter", "local allgather"],
            [ReduceScatter, Allgather],
        ),
        false => (&binomial::BINOMIAL, 1, ["local reduce", "local broadcast"], [Reduce, Broadcast]),
    };
    let (inner, outer) =
        (level_option(scenario, "inner", usual)?, level_option(scenario, "outer", &ring::RING)?);
    let has_halves = inner.collectives.contains(&inward);
    if !has_halves {
        notes.push(format!(
            "{} has no {}, so each node runs its allreduce, and the {} is {}'s.",
            inner.name,
            inward.name(),
            outward.name(),
            usual.name
        ));
    }
    let tiers = scenario.network(scenario.ranks)?.tiers().len();
    let peers: Vec<Vec<usize>> =
        (0..shards).map(|local| nodes.iter().map(|node| node[local]).collect()).collect();
    let inside = |name, algorithm, collective| Level {
        name,
        scope: "in each node, ",
        algorithm,
        collective,
        teams: &nodes,
        shards: 1,
        letter: "G",
        tier: (tiers > 0).then_some(0),
    };
    let levels = [
        inside(names[0], inner, if has_halves { inward } else { Allreduce }),
        Level {
            name: "allreduce between nodes",
            scope: if is_sharded {
                "among the ranks with the same shard, "
            } else {
                "among the leaders, "
            },
            algorithm: outer,
            collective: Allreduce,
            teams: &peers,
            shards,
            letter: "N",
            tier: tiers.checked_sub(1),
        },
        inside(names[1], if has_halves { inner } else { usual }, outward),
    ];
    let mut plan = stack(&HIERARCHICAL, scenario, &levels)?;
    if is_sharded && [inner.name, outer.name] == [ring::RING.name; 2] {
        plan.formula = Formula::exact(["2(G+N−2)", "2(P−1)/P", "(P−1)/P"]);
    }
    let formula = plan.formula.with("G", size, "the most ranks in a node").with(
        "N",
        nodes.len(),
        "the nodes",
    );
    Ok(Plan { formula, notes, ..plan })
}

/// The ranks of each node.
fn nodes(scenario: &Scenario) -> Result<Vec<Vec<usize>>> {
    let size = scenario.options.whole("per-node", 1..=limits::RANKS)?;
    if let Some(nodes) = locality::nodes(scenario)?.filter(|_| size.is_none()) {
        return Ok(nodes);
    }
    let ranks = Vec::from_iter(0..scenario.ranks);
    Ok(ranks.chunks(size.unwrap_or(squarest(scenario.ranks)[0])).map(<[usize]>::to_vec).collect())
}

fn level_option(
    scenario: &Scenario,
    option: &str,
    usual: &'static Algorithm,
) -> Result<&'static Algorithm> {
    let Some(name) = scenario.options.text(option) else { return Ok(usual) };
    let refuse = |why: &str| Error::invalid("algorithm", format!("{option} {why}"));
    let among_all = ALGORITHMS.iter().filter(|entry| !entry.name.starts_with("intercomm"));
    match choose_among(&among_all.copied().collect::<Vec<_>>(), name) {
        Ok((algorithm, options)) if options.given().is_empty() => Ok(algorithm),
        Ok(_) => Err(refuse("takes a bare name. Leave its options out.")),
        Err(error) if choose(name).is_err() => Err(refuse(&error.reason.to_string())),
        Err(_) => Err(refuse(&format!(
            "cannot be {name}. Name an allreduce among all of a level's ranks, such as ring."
        ))),
    }
}
