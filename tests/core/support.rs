use allreduce_playground::algorithms::{ALGORITHMS, choose};
use allreduce_playground::data::Op;
use allreduce_playground::network::Simulation;
use allreduce_playground::schedule::Collective;
use allreduce_playground::topology::{Fabric, Link, Paths};
use allreduce_playground::{Error, Scenario, cost, run, simulate};

#[cfg(not(target_arch = "wasm32"))]
pub use std::prelude::v1::test as case;
#[cfg(target_arch = "wasm32")]
pub use wasm_bindgen_test::wasm_bindgen_test as case;

/// Reads `key=value&key=value`.
pub fn parse(link: &str) -> Result<Scenario, Error> {
    Scenario::parse(link.split('&').filter_map(|pair| pair.split_once('=')))
}

pub fn scenario(link: &str) -> Scenario {
    parse(link).unwrap_or_else(|error| panic!("{link}: {error}"))
}

/// Each rank's output, with commas between the elements.
pub fn outputs(link: &str) -> Vec<String> {
    let scenario = scenario(link);
    let row = |bytes: &[u8]| match scenario.op {
        Op::Concat => String::from_utf8_lossy(bytes).lines().collect::<Vec<_>>().join(","),
        _ => scenario.dtype.texts(bytes).join(","),
    };
    run(&scenario)
        .unwrap_or_else(|error| panic!("{link}: {error}"))
        .outputs
        .iter()
        .map(|bytes| row(bytes))
        .collect()
}

pub fn costed(link: &str) -> cost::Cost {
    cost(&scenario(link)).unwrap_or_else(|error| panic!("{link}: {error}"))
}

pub fn simulated(link: &str) -> Simulation {
    simulate(&scenario(link)).unwrap_or_else(|error| panic!("{link}: {error}"))
}

pub fn paths_on(fabric: &Fabric, from: usize, to: usize, card: Option<usize>) -> Vec<Vec<Link>> {
    let (mut paths, mut start) = (Paths::default(), 0);
    fabric.trace(from, to, card, &mut paths);
    paths
        .ends
        .iter()
        .map(|&end| paths.links[std::mem::replace(&mut start, end)..end].to_vec())
        .collect()
}

/// Asserts that `value` prints as `expected` does, to as many decimals.
#[track_caller]
pub fn assert_prints(value: f64, expected: &str) {
    let decimals = expected.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    assert_eq!(format!("{value:.decimals$}"), expected);
}

pub fn is_close(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * one.abs().max(other.abs())
}

/// The names of the algorithms that have an allreduce.
pub fn allreduces() -> impl Iterator<Item = &'static str> {
    let able = ALGORITHMS.iter().filter(|entry| entry.collectives.contains(&Collective::Allreduce));
    able.map(|algorithm| algorithm.name)
}

/// Every allreduce, and each option that changes its schedule, as the start of a link.
pub fn variants() -> Vec<String> {
    let options = [
        "tree:arity=1",
        "tree:arity=3",
        "tree:arity=100",
        "intercomm-serial:first=1",
        "intercomm-exchange:first=1",
        "ring:segment=16B&bytes=4KiB",
        "ring:channels=3,direction=down",
        "ring:owner=own",
        "halving-doubling:order=far",
        "recursive-multiplying:radix=3",
        "recursive-multiplying:radix=4",
        "chain:segments=3",
        "double-binary-tree:segments=2",
        "swing:form=latency",
        "one-shot:order=own",
        "parameter-server:servers=3",
        "parameter-server:servers=7",
        "swing:ports=all&topology=torus",
        "swing:form=latency,ports=all&topology=torus&placement=shuffled",
        "torus:ports=all&topology=hypercube&placement=shuffled",
        "hierarchical:form=leader&topology=cluster:per-node=4&placement=shuffled",
        "hierarchical:inner=circulant,outer=halving-doubling",
        "parallel-rings&topology=rail:per-node=3&placement=shuffled",
        "in-network:segments=3&topology=fat-tree&placement=shuffled",
        "nccl:algo=tree,segments=3",
        "nccl:algo=ring&gpu=a100&topology=rail:per-node=3&placement=shuffled",
        "nccl:algo=tree,segments=2&gpu=a100&topology=cluster:per-node=3,nics=2&placement=shuffled",
        "nccl:algo=nvls,segments=2&gpu=h100&topology=cluster:per-node=4,nics=2&placement=shuffled",
        "naive&library=openmpi",
        "ring&library=mpich",
        "halving-doubling&library=openmpi",
        "auto&library=openmpi",
    ];
    allreduces().chain(options).map(|name| format!("algorithm={name}")).collect()
}

/// Each variant on each number of ranks that it allows, rooted ones at several roots.
pub fn cases(ranks: impl Iterator<Item = usize> + Clone) -> Vec<String> {
    let mut cases = Vec::new();
    for variant in variants() {
        for ranks in ranks.clone().filter(|&ranks| ranks > 1 || !variant.contains("intercomm")) {
            cases.extend(rooted(&variant, ranks, scenario(&variant).algorithm.rooted));
        }
    }
    cases
}

/// Each collective but allreduce, with each algorithm that it has.
pub fn other_collectives(ranks: impl Iterator<Item = usize> + Clone) -> Vec<String> {
    let mut cases = Vec::new();
    let options = [
        "ring:channels=2,direction=down",
        "chain:segments=3",
        "halving-doubling:order=far",
        "torus:ports=all&topology=hypercube&placement=shuffled",
        "hierarchical:form=leader&topology=cluster:per-node=4&placement=shuffled",
        "hierarchical:inner=circulant,outer=halving-doubling",
        "parallel-rings&topology=rail:per-node=3&placement=shuffled",
    ];
    for name in ALGORITHMS.iter().map(|algorithm| algorithm.name).chain(options) {
        let (algorithm, _) = choose(name.split('&').next().unwrap()).unwrap();
        for collective in
            algorithm.collectives.iter().filter(|&&each| each != Collective::Allreduce)
        {
            let variant = format!("collective={}&algorithm={name}", collective.as_ref());
            cases.extend(
                ranks.clone().flat_map(|ranks| rooted(&variant, ranks, collective.is_rooted())),
            );
        }
    }
    cases
}

fn rooted(variant: &str, ranks: usize, is_rooted: bool) -> Vec<String> {
    let mut roots = if is_rooted { vec![0, ranks / 2, ranks - 1] } else { vec![0] };
    roots.dedup();
    roots.iter().map(|root| format!("{variant}&ranks={ranks}&root={root}")).collect()
}

/// Each text in English.
pub fn english(texts: &[allreduce_playground::Msg]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

/// The size of a long test: `short` in `npm test`, and `long` in `npm run soak`.
pub const fn sized<T: Copy>(short: T, long: T) -> T {
    if option_env!("SOAK").is_some() { long } else { short }
}

/// Seeded whole numbers below a bound.
pub fn random(seed: u64) -> impl FnMut(usize) -> usize {
    let mut state = seed;
    move |bound| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    }
}

/// One of some things.
pub fn pick<T: Copy>(random: &mut impl FnMut(usize) -> usize, things: &[T]) -> T {
    things[random(things.len())]
}

/// A small network as the keys of a link, with its ranks and often something wrong with it.
pub fn some_network(random: &mut impl FnMut(usize) -> usize) -> String {
    let (topology, ranks, faults): (&str, &[usize], [&str; 3]) = pick(
        random,
        &[
            ("topology=switch", &[2, 5, 8], ["slow=h1>sw:3", "slow=sw>h0:1.5", "late=1:40us"]),
            ("topology=ring", &[3, 6, 9], ["slow=h0>h1:4", "cut=h1>h2", "late=2:1ms"]),
            (
                "topology=torus:3x4",
                &[7, 12],
                ["slow=h0>h1:10,h1>h0:10", "cut=h0>h1,h4>h5", "slow=h3>h4:2"],
            ),
            ("topology=mesh:3x3", &[9], ["slow=h3>h4:4", "cut=h4>h5", "cut=h0>h1"]),
            ("topology=full-mesh", &[4, 7], ["slow=h0>h1:10", "cut=h2>h3", "late=0:3us"]),
            ("topology=tree", &[7, 10], ["slow=h0>h1:2", "slow=h3>h1:5", "late=3:2us"]),
            (
                "topology=leaf-spine:hosts=4,spines=2",
                &[8, 11],
                ["slow=leaf0>spine1:5", "cut=leaf1>spine0", "slow=h2>leaf0:2"],
            ),
            (
                "topology=fat-tree:4",
                &[9, 16],
                ["slow=edge0>agg0:4", "cut=agg0>core0", "slow=edge1>h2:2"],
            ),
            (
                "topology=dragonfly:hosts=2,routers=2,globals=1",
                &[10, 12],
                ["slow=router0>router1:3", "cut=router0>router1", "late=4:1ms"],
            ),
            (
                "topology=cluster:per-node=4,nics=2",
                &[7, 12],
                ["slow=node1>sw@1:10", "cut=node0>sw@0", "slow=h0>node0:20"],
            ),
            (
                "topology=rail:per-node=4",
                &[8, 12],
                ["slow=h1>rail1:5", "cut=h3>rail3", "slow=node0>h2:30"],
            ),
            ("topology=dgx-1", &[6, 8], ["slow=h0>h1:3", "cut=h0>h1", "late=1:1us"]),
            (
                "gpu=h100&topology=cluster:per-node=4,nics=4",
                &[8, 12],
                ["slow=node1>sw@1:10", "cut=node0>sw@0", "slow=h0>node0:20"],
            ),
            ("preset=a100-rail", &[8, 16], ["slow=h1>node0:5", "slow=node0>h1:40", "late=1:1ms"]),
            ("preset=pcie-box", &[4, 8], ["late=1:1ms", "late=0:1us", "late=2:1us"]),
            (
                "topology=a b 10GB/s\nb s 50GB/s\nc s 25GB/s\nd s 25GB/s\nd e 100GB/s\ne a 25GB/s",
                &[4, 5],
                ["slow=a>b:2", "cut=e>a", "slow=c>s:3"],
            ),
        ],
    );
    let others = [
        pick(random, &[faults[0], faults[1], faults[2], ""]),
        pick(random, &["", "", "placement=shuffled"]),
        pick(random, &["", "", "routing=hashed", "routing=sprayed"]),
        pick(random, &["", "", "", "latency=3us", "gamma=0.02ns", "buffered=0", "alpha=0"]),
    ];
    format!("{topology}&ranks={}&{}", pick(random, ranks), others.join("&"))
}
