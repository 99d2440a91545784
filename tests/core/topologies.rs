use crate::support::*;
use allreduce_playground::topology::{Heap, TOPOLOGIES};

#[case]
fn routes_follow_cables_and_every_vertex_has_its_own_place() {
    for name in
        TOPOLOGIES.iter().map(|generator| generator.name).chain(["tree:arity=1", "tree:arity=3"])
    {
        for ranks in 1..=32 {
            let network =
                scenario(&format!("topology={name}&ranks={ranks}")).network(ranks).unwrap();
            let cables = network.cables();
            for (from, to) in (0..ranks)
                .flat_map(|from| (0..ranks).map(move |to| (from, to)))
                .filter(|(from, to)| from != to)
            {
                let route = network.route(from, to);
                assert_eq!((route[0], route[route.len() - 1]), (from, to), "{name} of {ranks}");
                assert!(
                    route.windows(2).all(|hop| cables.contains(&[hop[0], hop[1]])
                        || cables.contains(&[hop[1], hop[0]]))
                );
            }
            for aspect in [0.6, 1.0, 3.0] {
                let places = network.positions(aspect);
                assert_eq!(places.len(), ranks + network.switches().len(), "{name} of {ranks}");
                assert!(places.iter().flatten().all(|coordinate| (0.0..=1.0).contains(coordinate)));
                assert!(
                    (1..places.len()).all(|vertex| !places[..vertex].contains(&places[vertex])),
                    "{name} of {ranks}"
                );
            }
        }
    }
}

#[case]
fn routes_are_the_short_ones() {
    let route = |topology: &str, from, to| {
        scenario(&format!("topology={topology}&ranks=6")).network(6).unwrap().route(from, to)
    };
    assert_eq!(route("ring", 0, 4), [0, 5, 4]);
    assert_eq!(route("ring", 4, 1), [4, 5, 0, 1], "a tie goes upward");
    assert_eq!(route("line", 4, 1), [4, 3, 2, 1]);
    assert_eq!(route("switch", 4, 1), [4, 6, 1]);
    assert_eq!(route("tree", 3, 5), [3, 1, 0, 2, 5]);
    assert_eq!(route("tree", 3, 4), [3, 1, 4]);
    assert_eq!(route("full-mesh", 3, 0), [3, 0]);
}

#[case]
fn a_tree_is_built_over_sorted_ids() {
    let tree = Heap::over_ids(vec![6, 2, 0, 5, 3, 1, 4], 2).unwrap();
    let children: Vec<_> = tree.iter().map(|node| node.children.clone()).collect();
    assert_eq!(children, [vec![1, 2], vec![3, 4], vec![5, 6], vec![], vec![], vec![], vec![]]);
    assert_eq!(
        tree.iter().map(|node| node.parent).collect::<Vec<_>>(),
        [None, Some(0), Some(0), Some(1), Some(1), Some(2), Some(2)]
    );
    assert_eq!(Heap::over_ids(vec!["c", "a", "b"], 1).unwrap()[2].parent, Some("b"));
    assert!(Heap::over_ids(vec![1, 1], 2).is_err() && Heap::over_ids(vec![1, 2], 0).is_err());
}
