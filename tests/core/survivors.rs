//! The scenario that is left when a rank is lost.

use crate::support::*;
use allreduce_playground::api::without;
use allreduce_playground::execute::Verdict;
use allreduce_playground::scenario::Prepared;
use allreduce_playground::{Result, catalogue, run};

fn left(link: &str, lost: usize) -> Result<String> {
    let pairs = link.split('&').filter_map(|pair| pair.split_once('='));
    let fields = Prepared::read(pairs.map(|(key, text)| (key.into(), text.into())).collect())?;
    let change =
        |(key, text): (&str, Option<String>)| format!("&{key}={}", text.unwrap_or_default());
    Ok(link.to_owned() + &without(&fields, lost)?.into_iter().map(change).collect::<String>())
}

fn seats(link: &str) -> Result<Vec<usize>> {
    let job = parse(link)?.job()?;
    Ok(job.setup.fabric(&job.plan.schedule)?.seats)
}

#[case]
fn the_survivors_keep_their_ids_and_their_data() {
    let again = left("algorithm=binomial&ids=40,7,12,9&root=3&fault=kill:rank=1", 1).unwrap();
    let after = scenario(&again);
    assert_eq!((after.ids.as_deref().unwrap().join(" "), after.root), ("7 12 40".into(), 2));
    assert_eq!(outputs(&again), ["1101,2202,3303,4404"; 3]);
    let rows = "inputs=1 2 3;4 5 6;7 8 9";
    assert_eq!(outputs(&left(&format!("collective=alltoall&{rows}"), 1).unwrap()), ["1,7", "3,9"]);
    assert_eq!(outputs(&left(&format!("collective=allgather&{rows}"), 0).unwrap()), ["5,9"; 2]);
}

#[case]
fn two_groups_keep_their_members() {
    for algorithm in ["intercomm-serial", "intercomm-exchange"] {
        let sums = |options: &str, lost| {
            left(&format!("algorithm={algorithm}{options}&ranks=6&count=1"), lost)
                .map(|link| outputs(&link))
        };
        assert_eq!(sums("", 5).unwrap(), ["11000", "11000", "11000", "111", "111"]);
        assert_eq!(sums("", 0).unwrap(), ["111000", "111000", "110", "110", "110"]);
        assert_eq!(sums(":first=5", 1).unwrap(), ["100000", "100000", "100000", "100000", "11101"]);
        assert!(sums(":first=5", 5).unwrap_err().to_string().contains("only rank of its group"));
    }
}

#[case]
fn the_survivors_keep_their_nodes_and_what_is_wrong_with_their_links() {
    let on_nodes = left("topology=cluster:per-node=3&ranks=6&slow=h4>node1:2&late=1:1ms,5:2ms", 1);
    let on_nodes = on_nodes.unwrap();
    assert_eq!(seats(&on_nodes).unwrap(), [0, 2, 3, 4, 5]);
    assert_eq!(
        (
            &*scenario(&on_nodes).network.impairments.slow[0].0.from,
            scenario(&on_nodes).setup.network.impairments.late
        ),
        ("h4", vec![(4, 2e-3)])
    );
    assert_eq!(
        scenario(&left("slow=h1>sw:2,h3>sw:5", 1).unwrap()).network.impairments.slow,
        scenario("slow=h2>sw:5").network.impairments.slow
    );
}

#[case]
fn a_network_that_is_cut_in_two_does_not_stop_the_survivors() {
    assert_eq!(outputs(&left("count=1&cut=h0>sw", 2).unwrap()), ["1011"; 3]);
}

#[case]
fn what_is_left_always_runs() {
    let special = [
        "algorithm=torus:size=5,ports=all&ranks=5",
        "algorithm=torus:3x2&ranks=6&placement=5,4,3,2,1,0",
    ];
    let presets = catalogue().presets.iter().map(|preset| format!("preset={}", preset.name));
    let topologies = catalogue().topologies.iter().map(|each| format!("topology={}", each.name));
    let networks: Vec<_> = topologies.chain(presets).chain([String::new()]).collect();
    let data = [
        "",
        "count=12",
        "shape=2x6",
        "inputs=random&dtype=i64",
        "op=concat",
        "count=0",
        "count=600",
    ];
    let links =
        cases([2, 5, 6].into_iter()).into_iter().chain(other_collectives([3, 6].into_iter()));
    let mut tried = 0;
    for (index, link) in links.chain(special.map(str::to_owned)).enumerate() {
        let ranks = scenario(&link).ranks;
        let plain =
            format!("{}&{link}&{}", networks[index % networks.len()], data[index % data.len()]);
        let Ok(job) = parse(&plain).and_then(|scenario| scenario.job()) else { continue };
        let Ok(fabric) = job.setup.fabric(&job.plan.schedule) else { continue };
        let cables = fabric.cables("cut").unwrap();
        let cable = cables[index % cables.len()].map(|end| fabric.name(end)).join(">");
        let impaired =
            [format!("{plain}&slow={cable}:3&late=1:1ms"), format!("{plain}&cut={cable}")];
        for link in impaired.iter().filter(|link| seats(link).is_ok()) {
            let lost = index % ranks;
            match left(link, lost) {
                Err(error) => {
                    assert!(error.to_string().contains("only rank of its group"), "{link}: {error}")
                }
                Ok(again) => {
                    let checks = run(&scenario(&again)).unwrap().checks;
                    assert!(
                        checks.len() == ranks - 1 && !checks.contains(&Verdict::Differs),
                        "{again}"
                    );
                    assert!(seats(&again).is_ok(), "{again}");
                    tried += 1;
                }
            }
        }
    }
    assert!(tried > 400, "{tried}");
}
