//! What the readers of topologies say of a machine, and the networks that they build.

use crate::support::*;
use allreduce_playground::formats::{Machine, read};
use allreduce_playground::gpu::Inside;

const PCIE: &str = include_str!("../data/diagnosis/pcie-a.xml");
const HINT: &str = include_str!("../data/diagnosis/refused-topology-a.xml");
const RTX_3090: &str = include_str!("../data/diagnosis/rtx3090.xml");
const CUBE_MESH: &str = include_str!("../data/diagnosis/mesh-a.smi");
const A100: &str = include_str!("../data/diagnosis/sick-a.smi");
const SLURM: &str = include_str!("../data/diagnosis/slurm-hosts-a.conf");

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
