//! The network's own lower bound, against brute force and against every algorithm.

use crate::support::*;
use allreduce_playground::algorithms::ALGORITHMS;
use allreduce_playground::api::lower_bound;
use allreduce_playground::network::LowerBound;
use allreduce_playground::schedule::Collective;
use allreduce_playground::simulate;
use strum::VariantArray;

fn bound(link: &str) -> LowerBound {
    lower_bound(&scenario(link), &mut |_| true).unwrap()
}

/// The rate of each link in GB/s, with the ranks first and then the switches.
struct Graph {
    ranks: usize,
    rates: Vec<Vec<f64>>,
}

impl Graph {
    /// A connected graph, and its keys.
    fn random(random: &mut impl FnMut(usize) -> usize) -> (Self, String) {
        let (ranks, switches) = (2 + random(5), random(3));
        let count = ranks + switches;
        let name =
            |at: usize| if at < ranks { format!("n{at}") } else { format!("sw{}", at - ranks) };
        let (mut rates, mut lines, mut slow) =
            (vec![vec![0.0; count]; count], Vec::new(), Vec::new());
        let mut pairs: Vec<_> = (1..count).map(|one| (one, random(one))).collect();
        pairs.extend((0..random(2 * count)).map(|_| (random(count), random(count))));
        for (one, other) in pairs {
            if one != other && rates[one][other] == 0.0 {
                let rate = pick(random, &[1.0, 2.0, 5.0, 5.0, 20.0]);
                (rates[one][other], rates[other][one]) = (rate, rate);
                lines.push(format!("{} {} {rate}GB/s", name(one), name(other)));
                if random(8) == 0 {
                    rates[one][other] /= 4.0;
                    slow.push(format!("{}>{}:4", name(one), name(other)));
                }
            }
        }
        (
            Self { ranks, rates },
            format!("topology=# cables\n{}&slow={}", lines.join("\n"), slow.join(",")),
        )
    }

    /// The least rate out of a set of ranks, on whichever side each switch is.
    fn out_of(&self, ranks: usize) -> f64 {
        let count = self.rates.len();
        let leaving = |set: usize| -> f64 {
            let links = (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
            links
                .filter(|(from, to)| set >> from & 1 > set >> to & 1)
                .map(|(from, to)| self.rates[from][to])
                .sum()
        };
        (0..1 << (count - self.ranks))
            .map(|switches| leaving(ranks | switches << self.ranks))
            .fold(f64::MAX, f64::min)
    }

    /// The seconds for 1 GB: the longest over all cuts, and over all ways to group the ranks.
    fn brute_force(&self, collective: Collective) -> f64 {
        let all = (1 << self.ranks) - 1;
        let across = |set: usize| {
            let (share, has_root) =
                (f64::from(set.count_ones()) / self.ranks as f64, f64::from(set as u32 & 1));
            let need = match collective {
                Collective::Allreduce => 1.0,
                Collective::Broadcast => has_root,
                Collective::Reduce => 1.0 - has_root,
                Collective::Allgather => share,
                Collective::ReduceScatter => 1.0 - share,
                Collective::Gather => share * (1.0 - has_root),
                _ => (1.0 - share) * has_root,
            };
            need / self.out_of(set)
        };
        let trips = match collective {
            Collective::Allreduce => 2.0,
            Collective::Gather | Collective::Scatter => 0.0,
            _ => 1.0,
        };
        let between = |groups: &Vec<usize>| {
            let sum =
                |turned: usize| groups.iter().map(|set| self.out_of(set ^ turned)).sum::<f64>();
            trips * (groups.len() - 1) as f64 / sum(0).min(sum(all))
        };
        let groupings = partitions(all).into_iter().filter(|groups| groups.len() > 1);
        (1..all).map(across).chain(groupings.map(|groups| between(&groups))).fold(0.0, f64::max)
    }
}

fn partitions(set: usize) -> Vec<Vec<usize>> {
    if set == 0 {
        return vec![Vec::new()];
    }
    let firsts =
        (1..=set).filter(|part| part & !set == 0 && part.trailing_zeros() == set.trailing_zeros());
    firsts
        .flat_map(|part| {
            partitions(set ^ part).into_iter().map(move |rest| [vec![part], rest].concat())
        })
        .collect()
}

#[case]
fn on_small_graphs_it_is_the_tightest_of_all_cuts_and_groupings() {
    let random = &mut random(1);
    for _ in 0..sized(60, 3000) {
        let (graph, keys) = Graph::random(random);
        for &collective in Collective::VARIANTS.iter().filter(|&&each| each != Collective::Alltoall)
        {
            let link = format!("{keys}&collective={}&alpha=0&bytes=6GB", collective.as_ref());
            let (found, expected) = (bound(&link).seconds, 6.0 * graph.brute_force(collective));
            assert!((found / expected - 1.0).abs() < 1e-8, "{link}: {found} is not {expected}");
        }
    }
}

#[case]
fn no_algorithm_in_which_only_ranks_combine_beats_it() {
    let (random, mut checked) = (&mut random(2), 0);
    for _ in 0..sized(60, 5000) {
        let collective =
            if random(2) == 0 { Collective::Allreduce } else { pick(random, Collective::VARIANTS) };
        let size = pick(random, &["4", "52", "3KiB", "200KB", "6MB"]);
        let keys = format!(
            "{}&collective={}&bytes={size}&root={}",
            some_network(random),
            collective.as_ref(),
            random(2)
        );
        for algorithm in ALGORITHMS.iter().filter(|each| each.collectives.contains(&collective)) {
            let link = format!("{keys}&algorithm={}", algorithm.name);
            let Ok(simulation) = parse(&link).and_then(|scenario| simulate(&scenario)) else {
                continue;
            };
            let (seconds, least) = (simulation.seconds, simulation.lower_bound);
            assert!(
                !simulation.is_bounded || least <= seconds * (1.0 + 1e-9),
                "{link}: {seconds} beats {least}"
            );
            checked += usize::from(simulation.is_bounded && least > 0.0);
        }
    }
    assert!(checked > 500, "{checked}");
}

#[case]
fn the_cut_is_named_and_its_links_account_for_the_time() {
    let rates = "bytes=1GB&bandwidth=25GB/s";
    let torus = bound(&format!("topology=torus:4x4&ranks=16&cut=h0>h1&{rates}"));
    assert!(is_close(torus.seconds, 30.0 / 62.0 / 25.0));
    assert_eq!((torus.from.len(), torus.groups.len()), (62, 16));
    assert_eq!(
        torus.reason.to_string(),
        "Among 16 ranks, each element must be sent at least 30 times: 15 to bring its inputs together, and 15 to hand the \
         result on. So these 62 links must carry 30 GB. \
         At 1550 GB/s in all, that takes 19.35 ms."
    );
    let slow = bound(&format!("ranks=8&slow=sw>h3:10&{rates}"));
    assert_eq!(
        (&slow.from[..], &slow.to[..], &slow.groups[..]),
        (&[8][..], &[3][..], &[vec![3]][..])
    );
    assert_eq!(
        slow.reason.to_string(),
        "Every element must reach rank 3 from outside. So the link sw>h3 must carry 1 GB. At 2.5 GB/s, that takes 400 ms."
    );
    let pair = bound(&format!("topology=cluster:per-node=4&ranks=8&{rates}"));
    assert_eq!((pair.from.len(), pair.groups.len(), pair.seconds), (1, 1, 0.04));
    let nodes =
        bound(&format!("topology=cluster:per-node=8,nics=4&ranks=1024&cut=node1>sw@2&{rates}"));
    assert!(is_close(nodes.seconds, 2.0 * 127.0 / 511.0 / 25.0));
    assert_eq!((nodes.card.len(), nodes.groups.len()), (511, 128));
}

#[case]
fn small_sizes_are_bound_by_start_ups_delays_and_late_ranks() {
    for (keys, microseconds, word) in [
        ("ranks=64", 6.0, "6 messages one after another"),
        ("ranks=64&topology=torus", 2.0, "4 links"),
        ("ranks=9&topology=line&latency=10us", 81.0, "furthest"),
        ("ranks=4&late=2:1ms", 1000.0, "late"),
        ("ranks=1", 0.0, "Nothing"),
    ] {
        let found = bound(&format!("{keys}&alpha=1us&bytes=4"));
        assert!(
            is_close(found.seconds, microseconds * 1e-6) && found.from.is_empty(),
            "{keys}: {found:?}"
        );
        assert!(found.reason.to_string().contains(word), "{keys}: {}", found.reason);
    }
}

#[case]
fn on_a_plain_switch_it_is_the_textbooks() {
    for keys in ["ranks=12&bytes=48MB", "ranks=100&bytes=4", "ranks=8&gamma=1ns&bytes=1MB"] {
        assert!(is_close(simulated(keys).lower_bound, costed(keys).lower_bound), "{keys}");
    }
}

#[case]
fn a_mesh_too_large_to_search_is_bound_by_all_its_links() {
    let found = bound("topology=full-mesh&ranks=1000&bytes=1GB&bandwidth=1GB/s&alpha=0");
    assert!(is_close(found.seconds, 2.0 / 1000.0), "{found:?}");
}

#[case]
fn a_servers_own_link_can_be_slow() {
    let link = "algorithm=parameter-server&ranks=4";
    let (sound, slowed) = (simulated(link), simulated(&format!("{link}&slow=sw>h4:10")));
    assert!(
        slowed.seconds > 5.0 * sound.seconds && is_close(slowed.lower_bound, sound.lower_bound)
    );
    let elsewhere = simulate(&scenario(&format!("{link}&slow=sw>h5:10")));
    assert!(elsewhere.unwrap_err().to_string().contains("h0 to h4"));
}
