use super::Setup;
use super::halves::{self, HALVES};
use super::levels::{Blocks, Level, stack};
use super::{ALGORITHMS, Algorithm, Plan, binomial, choose, choose_among, locality, ring};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::{Msg, StaticMsg};
use crate::base::options::Setting;
use crate::schedule::Collective::{
    Allgather, Allreduce, Broadcast, Gather, Reduce, ReduceScatter, Scatter,
};
use crate::topology::squarest;

letters!(G, N);

pub static HIERARCHICAL: Algorithm = Algorithm {
    name: "hierarchical",
    title: static_msg!("Hierarchical"),
    family: static_msg!("Shaped to the network"),
    idea: description!(
        "Ranks first reduce inside their node, where links are fast, then allreduce between nodes, and \
         last hand the result out inside the node. Between nodes, either one leader acts for each node, \
         or each of its ranks handles one shard."
    ),
    aliases: &[static_msg!("two-level"), static_msg!("leader-based"), static_msg!("multi-leader")],
    users: description!("MPICH and Burn, with leaders; Open MPI's han"),
    source: description!("MPICH, src/mpi/coll/allreduce"),
    collectives: HALVES,
    options: &[
        Setting::new(
            "form",
            StaticMsg::verbatim("sharded"),
            description!("Whether each rank of a node takes a shard, or one leader takes all"),
        )
        .one_of(&["sharded", "leader"]),
        Setting::new(
            "inner",
            static_msg!("ring; binomial with leaders"),
            description!("The algorithm inside a node"),
        ),
        Setting::new(
            "outer",
            StaticMsg::verbatim("ring"),
            description!("The algorithm between nodes"),
        ),
        Setting::new(
            "per-node",
            static_msg!("the topology's nodes, else about √P"),
            description!("Consecutive ranks that count as a node"),
        ),
    ],
    at_home_on: &["cluster", "rail", "leaf-spine", "fat-tree", "dragonfly"],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let (nodes, mut notes) = (nodes(setup)?, Vec::new());
    let size = nodes.iter().map(Vec::len).max().unwrap_or(1);
    let mut is_sharded = setup.options.text("form") != Some("leader");
    if is_sharded && nodes.iter().any(|node| node.len() != size) {
        notes.push(msg!("The nodes differ in size, so leaders are used instead of shards."));
        is_sharded = false;
    }
    let (usual, shards, [gathering, spreading], [inward, outward]) = match is_sharded {
        true => (
            &ring::RING,
            size,
            [msg!("local reduce-scatter"), msg!("local allgather")],
            [ReduceScatter, Allgather],
        ),
        false => (
            &binomial::BINOMIAL,
            1,
            [msg!("local reduce"), msg!("local broadcast")],
            [Reduce, Broadcast],
        ),
    };
    let (inner, outer) =
        (level_option(setup, "inner", usual)?, level_option(setup, "outer", &ring::RING)?);
    let (collective, tiers) = (setup.collective, setup.topology()?.tiers().len());
    let peers: Vec<Vec<usize>> =
        (0..shards).map(|local| nodes.iter().map(|node| node[local]).collect()).collect();
    let (inside_blocks, between_blocks) = match collective {
        Allreduce => (Blocks::Any, Blocks::Any),
        _ if is_sharded => (Blocks::Of(&peers), Blocks::Own),
        _ => (Blocks::Any, Blocks::Of(&nodes)),
    };
    let inside = |name, collective| Level {
        name,
        scope: msg!("in each node, "),
        algorithm: inner,
        collective,
        teams: &nodes,
        shards: (1, G),
        blocks: inside_blocks,
        letter: G,
        tier: (tiers > 0).then_some(0),
    };
    // A leader collects or hands out only the blocks of its own node.
    let own_blocks = |name, collective| Level {
        shards: (nodes.len(), N),
        blocks: Blocks::Own,
        ..inside(name, collective)
    };
    let between = Level {
        name: match collective {
            Allreduce => msg!("allreduce between nodes"),
            Allgather => msg!("allgather between nodes"),
            _ => msg!("reduce-scatter between nodes"),
        },
        scope: if is_sharded {
            msg!("among the ranks with the same shard, ")
        } else {
            msg!("among the leaders, ")
        },
        algorithm: outer,
        collective,
        teams: &peers,
        shards: (shards, G),
        blocks: between_blocks,
        letter: N,
        tier: tiers.checked_sub(1),
    };
    let mut all = match collective {
        Allgather => {
            [own_blocks(msg!("local gather"), Gather), between, inside(spreading, outward)]
        }
        ReduceScatter => {
            [inside(gathering, inward), between, own_blocks(msg!("local scatter"), Scatter)]
        }
        _ => [inside(gathering, inward), between, inside(spreading, outward)],
    };
    if collective == Allreduce && !inner.collectives.contains(&inward) {
        (all[0].collective, all[2].algorithm) = (Allreduce, usual);
        notes.push(msg!(
            "{0} has no {1}, so each node runs its allreduce, and the {2} is {3}'s.",
            inner.name,
            inward.as_ref(),
            outward.as_ref(),
            usual.name
        ));
    }
    let levels = match collective {
        Allgather if is_sharded => &mut all[1..],
        ReduceScatter if is_sharded => &mut all[..2],
        _ => &mut all[..],
    };
    for level in levels.iter_mut() {
        if !level.algorithm.collectives.contains(&level.collective) {
            let stand_in = if level.collective.is_rooted() { usual } else { &ring::RING };
            notes.push(msg!(
                "{0} has no {1}, so the {2} is {3}'s.",
                level.algorithm.name,
                level.collective.as_ref(),
                level.name,
                stand_in.name
            ));
            level.algorithm = stand_in;
        }
    }
    let mut plan = stack(&HIERARCHICAL, setup, levels)?;
    if is_sharded && levels.iter().all(|level| level.algorithm.name == ring::RING.name) {
        plan.formula = halves::formula(collective, G + N - 2);
    }
    let formula = plan.formula.with(G, size, msg!("the most ranks in a node")).with(
        N,
        nodes.len(),
        msg!("the nodes"),
    );
    Ok(Plan { formula, notes, ..plan })
}

/// The ranks of each node.
fn nodes(setup: &Setup) -> Result<Vec<Vec<usize>>> {
    let size = setup.options.whole("per-node", 1..=limits::RANKS)?;
    if let Some(nodes) = locality::nodes(setup)?.filter(|_| size.is_none()) {
        return Ok(nodes);
    }
    let ranks = Vec::from_iter(0..setup.ranks);
    Ok(ranks.chunks(size.unwrap_or(squarest(setup.ranks)[0])).map(<[usize]>::to_vec).collect())
}

fn level_option(
    setup: &Setup,
    option: &str,
    usual: &'static Algorithm,
) -> Result<&'static Algorithm> {
    let Some(name) = setup.options.text(option) else { return Ok(usual) };
    let reject = |why| Error::invalid("algorithm", Msg::verbatim(option).then(why));
    let among_all = ALGORITHMS.iter().filter(|entry| {
        entry.collectives.contains(&Allreduce) && !entry.name.starts_with("intercomm")
    });
    match choose_among(&among_all.copied().collect::<Vec<_>>(), name) {
        Ok((algorithm, options)) if options.given().is_empty() => Ok(algorithm),
        Ok(_) => Err(reject(msg!("takes only an algorithm's name. Leave its options out."))),
        Err(error) if choose(name).is_err() => Err(reject(error.reason.clone())),
        Err(_) => Err(reject(msg!(
            "cannot be {0}. Name an allreduce among all of a level's ranks, such as ring.",
            name
        ))),
    }
}
