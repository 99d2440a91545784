use crate::support::*;
use allreduce_playground::algorithms::{ALGORITHMS, Plan};
use allreduce_playground::api;
use allreduce_playground::topology::{Housing, KaryTree, PRESETS, Room, TOPOLOGIES, Topology, Way};
use allreduce_playground::{Code, simulate};
use std::collections::BTreeSet;

const OPTIONS: [&str; 18] = [
    "tree:arity=1",
    "tree:arity=3",
    "mesh:3x3",
    "mesh:3x2x2",
    "torus:3x3",
    "torus:5x3",
    "torus:4x3",
    "torus:3x2x2",
    "torus:4x4x4",
    "leaf-spine:hosts=3,spines=2",
    "leaf-spine:hosts=2,spines=3",
    "cluster:per-node=3,nics=2",
    "rail:per-node=3",
    "rail:per-node=1",
    "dragonfly:routers=3,globals=1",
    "dragonfly:routers=1,globals=3",
    "dgx-1:gpu=p100",
    "fat-tree:6",
];

fn network(topology: &str, ranks: usize) -> Box<dyn Topology> {
    scenario(&format!("topology={topology}&ranks={ranks}")).topology().unwrap()
}

/// Every generator and option, on each number of ranks that it has room for and that changes it.
fn networks(most: usize) -> Vec<(String, Box<dyn Topology>)> {
    let mut networks = Vec::new();
    for name in TOPOLOGIES.iter().map(|generator| generator.name).chain(OPTIONS) {
        let mut ranks = 1;
        while let Some(scenario) =
            parse(&format!("topology={name}&ranks={ranks}")).ok().filter(|_| ranks <= most)
        {
            let network = scenario.topology().unwrap();
            let next = network.endpoints() + 1;
            networks.push((format!("{name} of {ranks}"), network));
            ranks = next;
        }
    }
    networks
}

fn vertices(network: &dyn Topology) -> usize {
    network.endpoints() + network.switches().iter().map(|(_, count)| count).sum::<usize>()
}

fn distances(network: &dyn Topology, from: usize) -> Vec<usize> {
    let (mut distances, cables) = (vec![99; vertices(network)], network.cables());
    distances[from] = 0;
    for _ in 0..24 {
        for &[one, other] in &cables {
            distances[one] = distances[one].min(distances[other] + 1);
            distances[other] = distances[other].min(distances[one] + 1);
        }
    }
    distances
}

#[case]
fn routes_follow_cables_and_every_vertex_has_its_own_place() {
    for (name, network) in networks(20) {
        let cables: BTreeSet<_> =
            network.cables().iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        for from in 0..network.endpoints() {
            let distances = distances(&*network, from);
            for to in (0..network.endpoints()).filter(|&to| to != from) {
                let routes: Vec<_> = (0..network.paths(from, to))
                    .map(|path| network.stops(from, to, Way { path, card: None }))
                    .collect();
                for route in &routes {
                    assert_eq!((route[0], route[route.len() - 1]), (from, to), "{name}");
                    assert!(route.windows(2).all(|hop| cables.contains(hop)), "{name}: {route:?}");
                }
                assert!(
                    routes[0].len() == distances[to] + 1 || name.starts_with("dragonfly"),
                    "{name}: {routes:?}"
                );
                assert!(
                    BTreeSet::from_iter(&routes).len() == routes.len()
                        || name.starts_with("cluster"),
                    "{name}: {routes:?}"
                );
            }
        }
        for (aspect, marks) in
            [(0.6, None), (1.0, None), (3.0, None), (1.0, Some(8)), (2.0, Some(40))]
        {
            let places = network.diagram(Room { aspect, marks }).places;
            assert_eq!(places.len(), vertices(&*network), "{name}");
            assert!(
                places.iter().flatten().all(|coordinate| (0.0..=1.0).contains(coordinate)),
                "{name}"
            );
            assert!(
                (1..places.len()).all(|vertex| !places[..vertex].contains(&places[vertex])),
                "{name}"
            );
        }
    }
}

#[case]
fn links_diameters_and_bisections_are_those_of_the_graph() {
    for (name, network) in networks(20) {
        let (facts, cables, endpoints) = (network.facts(), network.cables(), network.endpoints());
        let farthest =
            (0..endpoints).flat_map(|from| distances(&*network, from).into_iter().take(endpoints));
        assert_eq!(
            (facts.links, Some(facts.diameter)),
            (cables.len() as u64, farthest.max()),
            "{name}"
        );
        // A dragonfly's bisection is by convention a cut between groups.
        if vertices(&*network) <= 16 && !name.starts_with("dragonfly") {
            let sides = (0u32..1 << vertices(&*network))
                .filter(|side| (side % (1 << endpoints)).count_ones() as usize == endpoints / 2);
            let cuts = sides.map(|side| {
                cables.iter().filter(|[a, b]| side >> a & 1 != side >> b & 1).count() as u64
            });
            assert_eq!(facts.bisection, cuts.min(), "{name}");
        }
    }
}

#[case]
fn large_networks_have_the_published_figures() {
    let cases = [
        ("ring:64", [64, 64, 32, 2]),
        ("mesh:8x4", [32, 52, 10, 4]),
        ("torus:8x4", [32, 64, 6, 8]),
        ("torus:16x16x16", [4096, 12288, 24, 512]),
        ("hypercube:10", [1024, 5120, 10, 512]),
        ("full-mesh:9", [9, 36, 1, 20]),
        ("fat-tree:ports=8", [128, 384, 6, 64]),
        ("leaf-spine:hosts=16,spines=4,leaves=8", [128, 160, 4, 16]),
        ("dragonfly:hosts=2,routers=4,globals=2", [72, 162, 5, 20]),
        ("dgx-1", [8, 24, 2, 6]),
        ("dgx-1:gpu=p100", [8, 16, 2, 4]),
        ("rail:per-node=8,nodes=4", [32, 64, 4, 16]),
        ("cluster:per-node=8,nics=2,nodes=4", [32, 40, 4, 4]),
    ];
    for (topology, expected) in cases {
        let network = network(topology, 1);
        let facts = network.facts();
        assert_eq!(
            [
                network.endpoints() as u64,
                facts.links,
                facts.diameter as u64,
                facts.bisection.unwrap()
            ],
            expected,
            "{topology}"
        );
        assert_eq!(network.cables().len() as u64, facts.links, "{topology}");
    }
}

/// The names of the links on each path between two ranks.
fn paths(link: &str, from: usize, to: usize) -> Vec<String> {
    let scenario = scenario(link);
    let fabric = scenario.fabric(&Plan::of(&scenario).unwrap().schedule).unwrap();
    let names = |path: &Vec<_>| {
        path.iter().map(|&link| fabric.link_name(link)).collect::<Vec<_>>().join(" ")
    };
    paths_on(&fabric, from, to, None).iter().map(names).collect()
}

#[case]
fn static_routes_follow_their_rules() {
    let cases = [
        ("ring&ranks=6", 0, 4, "h0>h5 h5>h4"),
        ("ring&ranks=4", 3, 1, "h3>h0 h0>h1"),
        ("tree&ranks=6", 3, 5, "h3>h1 h1>h0 h0>h2 h2>h5"),
        ("torus:4x4&ranks=16", 3, 13, "h3>h0 h0>h1 h1>h13"),
        ("hypercube&ranks=8", 6, 1, "h6>h7 h7>h5 h5>h1"),
        (
            "leaf-spine:hosts=4,spines=3&ranks=8",
            0,
            5,
            "h0>leaf0 leaf0>spine2 spine2>leaf1 leaf1>h5",
        ),
        (
            "fat-tree&ranks=16",
            0,
            6,
            "h0>edge0 edge0>agg0 agg0>core1 core1>agg2 agg2>edge3 edge3>h6",
        ),
        ("cluster:per-node=4,nics=2&ranks=8", 3, 4, "h3>node0 node0>sw@1 sw>node1@0 node1>h4"),
        ("rail:per-node=4&ranks=8", 0, 6, "h0>node0 node0>h2 h2>rail2 rail2>h6"),
        ("switch&placement=2,0,1", 0, 1, "h2>sw sw>h0"),
    ];
    for (topology, from, to, expected) in cases {
        assert_eq!(paths(&format!("topology={topology}"), from, to), [expected]);
    }
}

#[case]
fn hashing_takes_one_path_and_spraying_all() {
    let link = "topology=fat-tree&ranks=16";
    let all = paths(&format!("{link}&routing=sprayed"), 0, 15);
    let hashed: BTreeSet<_> = (0..40)
        .flat_map(|seed| paths(&format!("{link}&routing=hashed&seed={seed}"), 0, 15))
        .collect();
    assert_eq!((all.len(), BTreeSet::from_iter(all)), (4, hashed));
}

#[case]
fn messages_go_round_a_cut() {
    assert_eq!(paths("topology=ring&cut=h1>h0", 0, 1), ["h0>h3 h3>h2 h2>h1"]);
    assert_eq!(
        paths("topology=leaf-spine:hosts=2,spines=2&cut=leaf1>spine0", 0, 2),
        ["h0>leaf0 leaf0>spine1 spine1>leaf1 leaf1>h2"]
    );
    assert_eq!(
        paths("topology=cluster:per-node=2,nics=2&cut=node0>sw@0", 0, 2),
        ["h0>node0 node0>sw@1 sw>node1@0 node1>h2"]
    );
}

#[case]
fn a_network_that_cannot_work_is_refused_with_the_cause() {
    let cases = [
        ("topology=line&cut=h1>h2", "cut", "disconnected: rank 2 on h2 cannot reach rank 0"),
        (
            "topology=torus:2x2&ranks=5",
            "topology",
            "more ranks than endpoints: 5 ranks, and torus:size=2x2 has 4",
        ),
        ("topology=dgx-1&ranks=8&algorithm=parameter-server", "topology", "8 ranks and 1 server"),
        ("slow=h4>sw:2", "slow", "\"h4\" is not in this topology, which has h0 to h3, sw"),
        ("slow=h0>h1:2", "slow", "no cable joins h0 and h1. There is h0>sw"),
        ("slow=h0>sw", "slow", "needs a factor"),
        ("slow=h0>sw:0", "slow", "needs a factor"),
        ("topology=cluster&cut=node0>sw@1", "cut", "has no NIC 1"),
        ("placement=0,1,1", "placement", "endpoint 1 is there twice"),
        ("placement=0,1,7", "placement", "no endpoint 7"),
        ("placement=0,1&ranks=3", "placement", "gives 2 ranks but ranks gives 3"),
        ("late=4:1ms", "late", "from 0 to 3"),
        ("topology=fat-tree:5", "topology", "even"),
        ("topology=torus:0x4", "topology", "empty axis"),
        ("topology=torus:99999x99999", "topology", "the limit"),
        ("topology=ring&algorithm=in-network", "algorithm", "needs switches"),
        ("ranks=16385&algorithm=binomial", "ranks", "16,384 ranks"),
        ("ranks=4096&algorithm=two-shot", "ranks", "in flight at once"),
    ];
    for (link, key, cause) in cases {
        let error = parse(link).and_then(|scenario| simulate(&scenario)).unwrap_err();
        assert!(
            error.key.as_deref() == Some(key) && error.to_string().contains(cause),
            "{link}: {error}"
        );
        assert!(matches!(error.code, Code::Conflict | Code::InvalidValue | Code::Limit));
    }
}

#[case]
fn the_catalogue_says_which_algorithms_a_topology_cannot_run() {
    for (algorithm, generator) in
        ALGORITHMS.iter().flat_map(|each| TOPOLOGIES.iter().map(move |on| (each, on)))
    {
        let (name, on, collective) =
            (algorithm.name, generator.name, algorithm.collectives[0].as_ref());
        let link = format!("algorithm={name}&topology={on}&ranks=4&collective={collective}");
        let runs = parse(&link).and_then(|scenario| simulate(&scenario)).is_ok();
        assert_eq!(runs, !algorithm.home_only || algorithm.at_home_on.contains(&on), "{link}");
    }
}

#[case]
fn lists_of_impairments_are_read_as_people_write_them() {
    let clean = scenario("slow=h0>sw:2,sw>h1:3&late=1:5ms,2:1us&placement=3,2,1,0");
    for typed in [
        "slow=[\"h0>sw:2\", \"sw>h1:3\"]&late=[1:5ms; 2:1e-6]&placement=[3, 2, 1, 0]",
        "slow=H0 -> sw: 2x  sw > h1 : 3&late=1: 5 ms 2:1 µs&placement=h3 h2 h1 h0",
    ] {
        let typed = scenario(typed);
        assert_eq!(
            (
                &typed.network.impairments.slow,
                &typed.network.impairments.late,
                &typed.network.placement
            ),
            (
                &clean.network.impairments.slow,
                &clean.network.impairments.late,
                &clean.network.placement
            )
        );
    }
}

#[case]
fn enclosures_hold_their_own_endpoints_and_bars_reach_over_theirs() {
    for (name, ranks, housing, size) in [
        ("cluster:per-node=4,nics=2", 12, Housing::Node, 4),
        ("rail", 32, Housing::Node, 8),
        ("fat-tree", 54, Housing::Pod, 9),
        ("torus:4x3x5", 60, Housing::Plane, 12),
    ] {
        for marks in [None, Some(16), Some(64)] {
            let network = network(name, ranks);
            let diagram = network.diagram(Room { aspect: 2.0, marks });
            assert_eq!(diagram.enclosures.len(), ranks / size, "{name}");
            for (index, enclosure) in diagram.enclosures.iter().enumerate() {
                let is_within = |endpoint: &usize| {
                    (0..2).all(|axis| {
                        let own = diagram.places[*endpoint][axis];
                        let others =
                            || enclosure.members.iter().map(|&at| diagram.places[at][axis]);
                        others().any(|other| other <= own) && others().any(|other| other >= own)
                    })
                };
                let held: Vec<_> = (0..ranks).filter(is_within).collect();
                assert_eq!(held, Vec::from_iter(index * size..(index + 1) * size), "{name}");
                assert_eq!(enclosure.housing, housing);
            }
            for bar in &diagram.bars {
                for [low, _] in network.cables().into_iter().filter(|cable| cable[1] == bar.vertex)
                {
                    assert!(
                        (bar.span[0]..=bar.span[1]).contains(&diagram.places[low][0]),
                        "{name}"
                    );
                }
            }
        }
    }
}

#[case]
fn no_cable_between_the_planes_of_a_torus_passes_through_another_endpoint() {
    let places = network("torus:4x4x4", 64).diagram(Room { aspect: 2.0, marks: Some(40) }).places;
    for (one, other) in (0..64).flat_map(|one| (0..one).map(move |other| (one, other))) {
        assert_eq!(places[one][1] == places[other][1], one % 16 == other % 16);
    }
}

#[case]
fn a_shuffle_is_a_permutation_that_the_seed_chooses() {
    let seats = |seed| {
        let drawing = api::drawing(
            &scenario(&format!("ranks=12&placement=shuffled&seed={seed}")),
            Room { aspect: 1.0, marks: None },
            0,
        )
        .unwrap();
        drawing.vertices.iter().filter_map(|vertex| vertex.participant).collect::<Vec<_>>()
    };
    assert_eq!(BTreeSet::from_iter(seats(1)), BTreeSet::from_iter(0..12));
    assert!(seats(1) == seats(1) && seats(1) != seats(2));
}

#[case]
fn presets_are_defaults_that_other_keys_override() {
    for preset in PRESETS {
        let spelled: Vec<_> =
            preset.fields.iter().map(|(key, value)| format!("{key}={value}")).collect();
        assert_eq!(
            simulated(&format!("preset={}", preset.name)).seconds,
            simulated(&spelled.join("&")).seconds
        );
    }
    let changed = scenario("preset=h100-node&inputs=1;2&bandwidth=1");
    assert_eq!(
        (changed.ranks, changed.hardware.bandwidth, changed.hardware.alpha),
        (2, 1.0, 0.6e-6)
    );
}

#[case]
fn a_tree_is_built_over_sorted_ids() {
    let tree = KaryTree::over_ids(vec![6, 2, 0, 5, 3, 1, 4], 2).unwrap();
    let children: Vec<_> = tree.iter().map(|node| node.children.clone()).collect();
    assert_eq!(children, [vec![1, 2], vec![3, 4], vec![5, 6], vec![], vec![], vec![], vec![]]);
    assert_eq!(
        tree.iter().map(|node| node.parent).collect::<Vec<_>>(),
        [None, Some(0), Some(0), Some(1), Some(1), Some(2), Some(2)]
    );
    assert_eq!(KaryTree::over_ids(vec!["c", "a", "b"], 1).unwrap()[2].parent, Some("b"));
    assert!(
        KaryTree::over_ids(vec![1, 1], 2).is_err() && KaryTree::over_ids(vec![1, 2], 0).is_err()
    );
}
