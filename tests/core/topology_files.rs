//! What the readers of topologies say of a machine, and the networks that they build.

use crate::support::*;
use allreduce_playground::formats::{Machine, job_on, read};
use allreduce_playground::gpu::Inside;
use allreduce_playground::topology::Room;
use allreduce_playground::{Scenario, simulate};

const PCIE: &str = include_str!("../data/diagnosis/pcie-a.xml");
const HINT: &str = include_str!("../data/diagnosis/refused-topology-a.xml");
const RTX_3090: &str = include_str!("../data/diagnosis/rtx3090.xml");
const CUBE_MESH: &str = include_str!("../data/diagnosis/mesh-a.smi");
const A100: &str = include_str!("../data/diagnosis/sick-a.smi");
const SLURM: &str = include_str!("../data/diagnosis/slurm-hosts-a.conf");
const YAML: &str = include_str!("../data/diagnosis/topology.yaml");

fn machine(text: &str) -> Machine {
    read(text).unwrap().topology.unwrap().machine.unwrap()
}

/// A matrix whose devices are the GPUs and then the NICs. `class` gets the lower one first.
fn matrix(gpus: usize, nics: usize, class: impl Fn(usize, usize) -> &'static str) -> String {
    let name = |at| if at < gpus { format!("GPU{at}") } else { format!("NIC{}", at - gpus) };
    let row =
        |cell: &dyn Fn(usize) -> String| Vec::from_iter((0..gpus + nics).map(cell)).join("\t");
    let mut text = format!("\t{}\tCPU Affinity\n", row(&name));
    for one in 0..gpus + nics {
        let cell = |other: usize| match one == other {
            true => "X".into(),
            false => class(one.min(other), one.max(other)).into(),
        };
        text += &format!("{}\t{}\n", name(one), row(&cell));
    }
    text
}

/// RCCL's dump of GPUs with one XGMI link for each pair that `is_joined`.
fn amd(gcn: &str, gpus: usize, is_joined: impl Fn(usize, usize) -> bool) -> String {
    let gpu = |one| {
        let links = (0..gpus).filter(|&other| other != one && is_joined(one, other));
        let links = links.map(|other| format!("<xgmi target='{other}' count='1'/>"));
        format!(
            "<pci busid='{one}' class='0x120000' link_speed='16 GT/s' link_width='16'>\
             <gpu dev='{one}' sm='304' gcn='{gcn}'>{}</gpu></pci>\n",
            String::from_iter(links)
        )
    };
    format!("<system><cpu>{}</cpu></system>", String::from_iter((0..gpus).map(gpu)))
}

fn pci(width: usize, inside: &str) -> String {
    format!("<pci link_speed='16.0 GT/s PCIe' link_width='{width}'>{inside}</pci>")
}

fn system(devices: &[String]) -> String {
    format!("<system><cpu>{}</cpu></system>", devices.concat())
}

#[case]
fn a_file_says_what_joins_its_gpus_and_how_many_rings_fit() {
    let pairs = matrix(4, 0, |one, other| if one / 2 == other / 2 { "NV4" } else { "SYS" });
    let cases: [(&str, &[usize], _, _); 13] = [
        (A100, &[], Inside::Nvswitch, Some(12)),
        (A100, &[0, 5], Inside::Nvswitch, Some(12)),
        (CUBE_MESH, &[], Inside::Nvlink, Some(6)),
        (CUBE_MESH, &[0, 1], Inside::Nvlink, Some(1)),
        (CUBE_MESH, &[3, 0], Inside::Nvlink, Some(2)),
        (CUBE_MESH, &[0, 1, 2, 3], Inside::Nvlink, Some(4)),
        (CUBE_MESH, &[0, 5], Inside::Nvlink, None),
        (CUBE_MESH, &[0, 9], Inside::Nvlink, Some(6)),
        (&pairs, &[], Inside::Pcie, None),
        (&pairs, &[2, 3], Inside::Pcie, Some(4)),
        (&matrix(4, 0, |_, _| "NV6"), &[], Inside::Nvlink, Some(18)),
        (&amd("gfx942", 8, |_, _| true), &[], Inside::Nvlink, Some(7)),
        (&amd("gfx908", 4, |_, _| true), &[], Inside::Nvlink, Some(3)),
    ];
    for (text, devices, inside, links) in cases {
        let machine = machine(text);
        assert_eq!((machine.inside, machine.ring_links(devices)), (Some(inside), links), "{text}");
    }
    let hint = system(&vec!["<pci class='0x030200'/>".into(); 2]);
    assert_eq!(machine(&hint).inside, None);
}

#[case]
fn a_links_rate_follows_the_generation_in_the_file() {
    for (sm, rate) in [(60, 20e9), (70, 25e9), (86, 14.0625e9), (90, 25e9), (100, 50e9)] {
        let machine = machine(&RTX_3090.replace("sm=\"86\"", &format!("sm=\"{sm}\"")));
        assert_eq!((machine.sm, machine.link_rate), (Some(sm), Some(rate)));
        assert_eq!(machine.gpu_rate, Some(4.0 * rate));
    }
    for (written, gcn, rate) in [
        ("906", "gfx906", 25e9),
        ("910", "gfx90a", 50e9),
        ("gfx90a", "gfx90a", 50e9),
        ("gfx942:sramecc+:xnack-", "gfx942", 64e9),
    ] {
        let machine = machine(&amd(written, 3, |_, _| true));
        assert_eq!((machine.sm, machine.gcn.as_deref()), (None, Some(gcn)));
        assert_eq!((machine.link_rate, machine.gpu_rate), (Some(rate), Some(2.0 * rate)));
    }
    assert_eq!(machine(A100).link_rate, None);
}

#[case]
fn pcie_limits_the_cards_at_its_narrowest_place() {
    let limit = |text: &str| {
        let limit = machine(text).card_limit(25e9)?;
        Some(format!("{:.2} {}", limit.rate / 1e9, english(&[limit.place])[0]))
    };
    let gpu = |width| pci(width, "<gpu sm='80'/>");
    let card = |width, name| pci(width, &format!("<nic><net name='{name}' speed='200000'/></nic>"));
    let two_ports = "<nic><net name='a' speed='200000'/><net name='b' speed='200000'/></nic>";
    let both = card(16, "a") + &card(16, "b");
    for (text, expected) in [
        (PCIE.into(), Some("15.75 mlx5_0's PCIe 4.0 x8 slot")),
        (PCIE.replace("\"8\"", "\"16\""), None),
        (system(&[pci(4, &(gpu(16) + &gpu(16) + &both))]), None),
        (
            system(&[gpu(16), gpu(16), pci(16, &both)]),
            Some("31.51 the PCIe 4.0 x16 uplink of the switch above a"),
        ),
        (system(&[gpu(16), gpu(16), pci(16, two_ports)]), Some("31.51 a's PCIe 4.0 x16 slot")),
        (system(&[gpu(8), gpu(8), both.clone()]), Some("31.51 the PCIe 4.0 x8 slots of 2 GPUs")),
        (
            system(&[gpu(16), gpu(16), card(16, "a"), card(4, "b")]),
            Some("32.88 b's PCIe 4.0 x4 slot"),
        ),
        (system(&[pci(1, "<gpu sm='90'><c2c bw='44712' count='10'/></gpu>"), card(16, "a")]), None),
    ] {
        assert_eq!(limit(&text).as_deref(), expected, "{text}");
    }
    assert_prints(machine(PCIE).gpu_pcie_rate.unwrap() / 1e9, "31.5");
    assert_eq!(limit(A100), None);
}

#[case]
fn only_the_cards_nearest_the_gpus_count() {
    let with_storage = matrix(4, 6, |one, other| match (one, other) {
        (_, ..4) => "NV6",
        _ if one < 4 && other == one + 4 => "PXB",
        (8, 9) => "PIX",
        _ => "NODE",
    });
    let shared = matrix(4, 3, |one, other| match (one, other) {
        (0, 4) | (2, 5) => "PIX",
        _ => "NODE",
    });
    let two_ports = matrix(2, 2, |one, _| if one == 2 { "PIX" } else { "NODE" });
    let on_one_switch = matrix(2, 2, |_, _| "PIX");
    let spare = "<nic><net name='eth0' speed='200000'/></nic></cpu>";
    for (text, cards, listed) in [
        (A100.into(), 4, 4),
        (with_storage, 4, 6),
        (shared, 2, 3),
        (two_ports, 1, 2),
        (on_one_switch, 2, 2),
        (PCIE.replace("</cpu>", spare), 1, 2),
    ] {
        let outline = read(&text).unwrap().topology.unwrap();
        assert_eq!((outline.machine.unwrap().cards, outline.counts["nics"]), (cards, listed));
    }
}

#[case]
fn a_hint_without_device_classes_is_refused_with_the_variable_to_set() {
    let error = read(HINT).unwrap_err().to_string();
    assert!(error.contains("without device classes") && error.contains("NCCL_TOPO_DUMP_FILE"));
}

#[case]
fn a_slurm_file_lists_its_hosts_in_the_order_of_the_endpoints() {
    let hosts = read(SLURM).unwrap().topology.unwrap().hosts;
    assert_eq!((hosts.len(), &*hosts[0], &*hosts[15]), (16, "box01", "box16"));
}

fn on(topology: &str, more: &[(&str, &str)]) -> Scenario {
    let usual = [("topology", topology), ("alpha", "0"), ("bytes", "8GB")];
    Scenario::parse(usual.into_iter().chain(more.iter().copied())).unwrap()
}

/// The busbw of an algorithm in GB/s.
fn busbw(algorithm: &str, topology: &str, more: &[(&str, &str)]) -> f64 {
    let scenario = on(topology, &[more, &[("algorithm", algorithm)]].concat());
    let ranks = scenario.ranks as f64;
    (8.0 * 2.0 * (ranks - 1.0) / ranks / simulate(&scenario).unwrap().seconds).round()
}

fn links(count: usize, rate: impl Fn(usize, usize) -> Option<u32>) -> String {
    let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (other, one)));
    pairs.filter_map(|(a, b)| Some(format!("g{a} g{b} {}GB/s\n", rate(a, b)?))).collect()
}

fn names(scenario: &Scenario) -> Vec<String> {
    scenario.topology().unwrap().names().to_vec()
}

#[case]
fn parallel_rings_fill_any_mesh_of_direct_links() {
    let cube = |a: usize, b: usize| ((a ^ b).count_ones() == 1).then_some(10);
    let apart = |a: usize, b: usize| {
        [a % 6, a / 6]
            .into_iter()
            .zip([b % 6, b / 6])
            .map(|(a, b)| a.abs_diff(b).min(6 - a.abs_diff(b)))
            .sum::<usize>()
    };
    let cases: [(&str, &[_], f64); 17] = [
        (CUBE_MESH, &[], 150.0),
        (CUBE_MESH, &[("placement", "shuffled")], 150.0),
        (CUBE_MESH, &[("ranks", "4")], 100.0),
        (CUBE_MESH, &[("placement", "7,3,0,4")], 50.0),
        (CUBE_MESH, &[("ranks", "2")], 25.0),
        ("dgx-1", &[("ranks", "4"), ("bandwidth", "25GB/s")], 100.0),
        (&matrix(4, 0, |_, _| "NV6"), &[], 450.0),
        (&matrix(2, 0, |_, _| "NV4"), &[], 100.0),
        (&amd("gfx942", 8, |_, _| true), &[], 448.0),
        (&amd("gfx942", 8, |_, _| true), &[("ranks", "6")], 320.0),
        (&links(16, |_, _| Some(10)), &[], 150.0),
        (&links(16, cube), &[], 40.0),
        (&links(36, |a, b| (apart(a, b) == 1).then_some(10)), &[], 40.0),
        (&links(7, |a, b| [2, 5].contains(&(b - a)).then_some(30)), &[], 60.0),
        (&links(4, |a, b| Some(if b - a == 2 { 1 } else { 100 })), &[], 200.0),
        (&links(300, |a, b| [1, 299].contains(&(b - a)).then_some(10)), &[], 20.0),
        (&links(4, |a, b| (b - a == 1).then_some(10)), &[], 10.0),
    ];
    for (text, more, expected) in cases {
        assert_eq!(busbw("parallel-rings", text, more), expected, "{more:?}\n{text}");
    }
    assert_eq!(on(CUBE_MESH, &[]).topology().unwrap().circles().len(), 6);
}

#[case]
fn parallel_rings_cross_between_islands_by_every_slot() {
    let two_rings = amd("gfx90a", 8, |one, other| one % 2 == other % 2 && one.abs_diff(other) != 4);
    assert_eq!(busbw("ring", &two_rings, &[]), 32.0);
    assert_eq!(busbw("parallel-rings", &two_rings, &[]), 100.0);
    assert_eq!(busbw("parallel-rings", &two_rings, &[("placement", "0,2,4,6")]), 100.0);
    let pairs = matrix(4, 0, |one, other| if other == one + 2 { "NV4" } else { "PIX" });
    assert_eq!(busbw("parallel-rings", &pairs, &[("bandwidth", "10GB/s")]), 20.0);
}

#[case]
fn the_search_for_rings_gives_up_where_there_is_none() {
    // A ring alternates between two sides, so these have none, and no quick way to tell.
    let uneven = links(41, |a, b| (a < 20 && b >= 20).then_some(10));
    assert!(on(&uneven, &[]).topology().unwrap().circles().is_empty());
    assert!(busbw("parallel-rings", &uneven, &[]) > 0.0);
}

#[case]
fn a_matrix_takes_the_link_rate_of_the_scenarios_gpu() {
    let blackwell = include_str!("../data/diagnosis/b200.smi");
    assert_eq!(busbw("ring", blackwell, &[]), 450.0);
    let nominal = |text| on(text, &[("gpu", "b200")]).machine().unwrap().unwrap().inside_rate;
    assert_eq!((nominal(blackwell), nominal(RTX_3090)), (900e9, 56.25e9));
}

#[case]
fn slurms_yaml_gives_the_network_that_its_conf_does() {
    let conf = "SwitchName=top Switches=rack[1-3]\nSwitchName=rack1 Nodes=box[01-04]\n\
                SwitchName=rack2 Nodes=box[05-08]\nSwitchName=rack3 Nodes=box[09-10]";
    let graph = |text: &str| format!("{:?}", on(text, &[]).network.graph);
    let flat = "- topology: plain\n  cluster_default: true\n  flat: true\n  tree: {}\n";
    let blocks = "- block:\n    block_sizes: [2]\n    blocks:\n    - {block: b1, nodes: 'n[1-2]'}\n    \
                  - block: b2\n      nodes: [n3, n4]\n  topology: racks\n";
    let body = YAML.trim_start_matches("---\n");
    for text in [
        YAML.into(),
        format!("$ scontrol show topoconf\n%YAML 1.1\n{YAML}...\n$ "),
        format!("{blocks}{body}"),
        format!("{flat}{body}"),
        format!("files:\n  topology.yaml: |\n    {}\nother: 1", YAML.replace('\n', "\n    ")),
        YAML.replace("box[09-10]", ">-\n          box09,\n          box10 "),
    ] {
        assert_eq!(graph(&text), graph(conf), "{text}");
    }
    let misspelt = read(&YAML.replace("nodes: box[09", "node: box[09")).unwrap();
    assert!(english(&misspelt.warnings)[0].starts_with("Line 12 lists nothing under"));
    let reading = read(YAML).unwrap();
    assert_eq!((reading.endpoints, reading.topology.unwrap().counts["switches"]), (Some(10), 4));
    assert_eq!(graph(blocks), graph("BlockName=b1 Nodes=n[1-2]\nBlockName=b2 Nodes=n[3-4]"));
    for (text, cause) in [
        (flat.into(), "no switches or blocks"),
        (YAML.replace("box[05-08]", "'box"), "YAML is broken"),
        (YAML.replace("box[05-08]", "box[8-5]"), "line 10"),
        (
            YAML.replace(
                "box[05-08]",
                &"[".repeat(40)
                    .chars()
                    .chain(['x'])
                    .chain("]".repeat(40).chars())
                    .collect::<String>(),
            ),
            "levels",
        ),
    ] {
        let error = read(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[case]
fn more_ranks_than_a_slurm_file_has_nodes_share_them() {
    let scenario = on(SLURM, &[("ranks", "128"), ("algorithm", "hierarchical")]);
    assert!(english(&scenario.notes)[0].contains("each node holds 8 ranks"));
    let spans = Vec::from_iter(scenario.topology().unwrap().tiers().iter().map(|tier| tier.span));
    assert_eq!(spans, [8, 64, usize::MAX]);
    assert_eq!(names(&on(SLURM, &[("ranks", "17")]))[16], "box09/0");
    assert_eq!(names(&on(SLURM, &[("ranks", "16")]))[15], "box16");
    assert_eq!(on(SLURM, &[("gpu", "h100")]).topology().unwrap().cards(), 8);
}

#[case]
fn a_slurm_file_with_a_machine_is_a_cluster_of_such_machines() {
    let keys = [("bandwidth", "25GB/s"), ("ranks", "32")];
    let one_leaf = "SwitchName=sw Nodes=n[1-4]\n";
    for text in [format!("{one_leaf}{A100}"), format!("{A100}{one_leaf}")] {
        assert_eq!(machine(&text).cards, 4);
        for algorithm in ["ring", "parallel-rings", "hierarchical", "in-network"] {
            let seconds = |topology| {
                let keys = [&keys[..], &[("algorithm", algorithm)]].concat();
                simulate(&on(topology, &keys)).unwrap().seconds
            };
            assert!(is_close(seconds(&text), seconds("cluster:nics=4")), "{algorithm}");
        }
    }
    for text in [format!("{YAML}{A100}"), format!("{A100}{YAML}")] {
        assert_eq!(busbw("parallel-rings", &text, &keys[..1]), 100.0);
        assert_eq!(read(&text).unwrap().endpoints, Some(80));
    }
    for text in [format!("{YAML}{PCIE}"), format!("{PCIE}{SLURM}")] {
        assert_eq!(on(&text, &[]).hardware.bandwidth, 25e9);
        assert_eq!(busbw("ring", &text, &[("ranks", "2")]), 300.0);
    }
    assert_eq!(busbw("ring", &format!("{SLURM}{CUBE_MESH}"), &[("ranks", "8")]), 150.0);
    let large = format!("SwitchName=sw Nodes=n[1-9000]\n{A100}");
    assert_eq!(on(&large, &keys).topology().unwrap().endpoints(), 32);
}

#[case]
fn a_job_sits_on_the_hosts_that_it_names() {
    let job = |file: &str, hosts: &[&str]| {
        let hosts = Vec::from_iter(hosts.iter().map(|&host| String::from(host)));
        job_on(file, &hosts, 2, 2, 100e9).map(|text| on(&text, &[("bandwidth", "10GB/s")]))
    };
    let switches = |scenario: &Scenario| names(scenario)[scenario.ranks..].join(" ");
    let near = job(SLURM, &["BOX02.example.org", "box01"]).unwrap();
    assert_eq!((switches(&near), near.notes.len()), ("box02 box01 l0".into(), 0));
    assert_eq!(switches(&job(SLURM, &["box03", "box12"]).unwrap()), "box03 box12 l0 l1 top");
    let unknown = job(SLURM, &["other", "box01"]).unwrap();
    assert_eq!(switches(&unknown), "box02 box01 l0");
    assert!(english(&unknown.notes)[0].contains("lacks 1 of the job's 2 hosts"));
    assert_eq!(job(YAML, &[]).unwrap().ranks, 20);
    assert!(job(A100, &["box01"]).is_err());
    assert!(job("SwitchName=s Nodes=a", &["a", "b"]).is_err());

    let text = format!("{SLURM}# job: hosts=box[01,09] per-node=8 nics=4 local-bandwidth=300GB/s");
    assert_eq!(busbw("parallel-rings", &text, &[("bandwidth", "25GB/s")]), 100.0);
    let room = Room { aspect: 2.0, marks: Some(64) };
    let diagram = on(&text, &[]).topology().unwrap().diagram(room);
    assert_eq!((diagram.enclosures.len(), diagram.bars.len()), (2, 5));
    let slow = [("bandwidth", "25GB/s"), ("slow", "box09>l1@2:5")];
    assert_eq!(busbw("parallel-rings", &text, &slow), 20.0);
    // A node on two leaves does not forward between them.
    let twice = "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[2-3]\n# job: per-node=2";
    let scenario = on(twice, &[]);
    let stops = scenario.topology().unwrap().stops(0, 5, Default::default());
    let stops = Vec::from_iter(stops.into_iter().map(|stop| names(&scenario)[stop].clone()));
    assert_eq!(stops, ["n1/0", "n1", "a", "assumed-root", "b", "n3", "n3/1"]);
}
