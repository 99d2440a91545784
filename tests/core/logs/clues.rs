use super::*;
use crate::support::*;
use allreduce_playground::formats::{Clues, Quoted};
use allreduce_playground::gpu::Transport::{self, *};

const IB: &str =
    "NET/IB : Using [0]mlx5_0:1/IB [1]mlx5_1:1/IB [2]mlx5_2:1/RoCE [RO]; OOB eth0:10.0.0.7<0>";
const SOCKETS: &str = "NET/Socket : Using [0]eth0:10.0.0.7<0>";

fn clues_in(log: &str) -> Clues {
    Clues::of(&only(&format!("{log}{}", run(16, 20..=21))).log_lines)
}

fn clues(messages: &[&str]) -> Clues {
    clues_in(&logged("box0", messages))
}

fn value<T>(quoted: Option<Quoted<T>>) -> Option<T> {
    quoted.map(|quoted| quoted.value)
}

#[case]
fn a_fall_back_to_sockets_is_quoted_with_its_cause() {
    let Clues { network, why_not_rdma, gpudirect, .. } = Clues::of(&only(EVIDENCE).log_lines);
    let line = "NCCL INFO Channel 00/0 : 3[3] -> 4[0] [send] via NET/Socket/0".into();
    assert_eq!(network, Some(Quoted { value: Tcp, line }));
    assert_eq!(
        (why_not_rdma.as_deref(), gpudirect),
        (Some("NCCL INFO NET/IB : No device found."), None)
    );
    let disabled = clues(&[
        "NET/Plugin: Could not find: libnccl-net.so.",
        "NCCL_IB_DISABLE set by environment to 1.",
        SOCKETS,
        "Using network Socket",
    ]);
    assert!(disabled.why_not_rdma.unwrap().contains("NCCL_IB_DISABLE"));
    assert_eq!(disabled.network.unwrap().line, "NCCL INFO NET/Socket : Using [0]eth0:…<0>");
    assert_eq!(
        clues(&["NET/Plugin : No plugin found (libnccl-net.so)", IB, "Using network IB"])
            .why_not_rdma,
        None
    );
}

#[case]
fn the_network_is_what_carries_the_data() {
    let roce = "NET/IB : Using [0]mlx5_0:1/RoCE ; OOB ib0:fe80::1%ib0<0>";
    let cases: [(&[&str], Option<Transport>); 13] = [
        (&["Bootstrap : Using eth0:10.0.0.7<0>", "NCCL_SOCKET_IFNAME set to eth0"], None),
        (&[SOCKETS], None),
        (&[SOCKETS, IB], Some(Infiniband)),
        (&["NET/IB : No device found.", SOCKETS], Some(Tcp)),
        (&[roce, "Using network IB"], Some(Roce)),
        (&[IB, "Using network IBext_v8"], Some(Infiniband)),
        (&[IB, "Using network IB", "Using network Socket"], Some(Tcp)),
        (&["Using network gIB"], Some(Roce)),
        (&["Using network FasTrak"], None),
        (&["Ring 00 : 3 -> 4 [send] via NET/Socket/0"], Some(Tcp)),
        (
            &[
                "NET/OFI Selected provider is efa, fabric is efa-direct (found 32 nics)",
                "Using network Libfabric",
            ],
            Some(Efa),
        ),
        (
            &["NET/OFI Selected Provider is cxi (found 4 nics)", "Using network AWS Libfabric"],
            Some(Slingshot),
        ),
        (&["NET/OFI Selected Provider is tcp;ofi_rxm", "Using network AWS Libfabric"], Some(Tcp)),
    ];
    for (messages, expected) in cases {
        assert_eq!(value(clues(messages).network), expected, "{messages:?}");
    }
}

#[case]
fn cards_are_counted_for_each_host() {
    let cards = |clues: Clues| (value(clues.cards_listed), value(clues.card_rate));
    let speed = |name, speed| {
        format!(
            "NET/IB: [0] {name}:uverbs0:1/RoCE provider=Mlx5 speed={speed} context=0x1 pciPath=/sys/x ar=0"
        )
    };
    let (first, second, slow) =
        (speed("mlx5_0", 200000), speed("mlx5_1", 200000), speed("mlx5_2", 25000));
    let three = "NET/IB : Using [0]mlx5_0:1/RoCE [1]mlx5_1:1/RoCE [2]mlx5_2:1/RoCE [RO]; OOB eth0:10.0.0.7<0>";
    let merged = "NET/IB : Using [0]={[0] mlx5_0:1/RoCE, [1] mlx5_1:1/RoCE} [1]={[2] mlx5_4:1/RoCE, [3] mlx5_5:1/RoCE} [RO]; OOB eth0:10.0.0.7<0>";
    let made = "NET/IB : Made virtual device [3] name=mlx5_0+mlx5_1 speed=400000 ndevs=2";
    assert_eq!(cards(clues(&[IB])), (Some(2), None));
    assert_eq!(cards(clues(&[&first, &second, &slow, three])), (Some(2), Some(25e9)));
    assert_eq!(cards(clues(&[&first, merged])), (Some(2), Some(50e9)));
    assert_eq!(cards(clues(&[&first, &second, &slow, three, made])), (Some(1), Some(50e9)));
    assert_eq!(cards(clues(&["NET/OFI Selected Provider is efa (found 4 nics)"])), (Some(4), None));
    let bound =
        |host, cards| {
            String::from_iter((0..cards).map(|card| {
                logged(host, &[&format!("NET/IB : Using [0]{host}_{card}:1/IB ; OOB")])
            }))
        };
    assert_eq!(cards(clues_in(&(bound("box0", 8) + &bound("box1", 7)))), (Some(7), None));
}

#[case]
fn gpudirect_is_off_only_if_nothing_on_the_data_path_has_it() {
    let (with, without) = (
        "Channel 00/0 : 0[0] -> 8[0] [receive] via NET/IB/0/GDRDMA",
        "Channel 00/0 : 0[0] -> 8[0] [send] via NET/IB/0",
    );
    let (far, near) = (
        "GPU Direct RDMA Disabled for GPU 0 / HCA 3 (distance 7 > 4)",
        "GPU Direct RDMA Enabled for GPU 0 / HCA 0 (distance 3 <= 4), read 1",
    );
    let cases: [(&[&str], Option<bool>); 8] = [
        (&[without, with], Some(true)),
        (&[near, without], Some(false)),
        (&[far, near], Some(true)),
        (&[far], Some(false)),
        (&["NET/IB : GPU Direct RDMA Disabled for HCA 0 'mlx5_0'"], Some(false)),
        (&["NET/IB : GPU Direct RDMA Enabled for HCA 0 'mlx5_0'"], None),
        (&["Connected all rings, use ring PXN 0 GDR 0"], Some(false)),
        (&["Connected all rings, use ring PXN 0 GDR 0", "Using network Socket"], None),
    ];
    for (messages, expected) in cases {
        assert_eq!(value(clues(messages).gpudirect), expected, "{messages:?}");
    }
}

#[case]
fn settings_shared_memory_and_the_nvlink_domain_are_read() {
    let found = clues(&[
        "NCCL_P2P_LEVEL set by environment to LOC",
        "NCCL_IB_HCA set to =mlx5_0:1,mlx5_1:1",
        "NCCL_NVLS_ENABLE set by environment to 0.",
        "NCCL_TOPO_FILE set by environment to /x",
        "MNNVL 1 cliqueId 7ffe cliqueSize 72 cliqueRank 0",
    ]);
    let settings = Vec::from_iter(
        found.settings.iter().map(|Quoted { value, .. }| format!("{} {}", value.0, value.1)),
    );
    assert_eq!(
        settings,
        ["NCCL_IB_HCA =mlx5_0:1,mlx5_1:1", "NCCL_NVLS_ENABLE 0", "NCCL_P2P_LEVEL LOC"]
    );
    assert_eq!((value(found.nvlink_domain), found.shared_memory), (Some(72), None));
    assert_eq!(clues(&["MNNVL 0 cliqueId 0 cliqueSize 8 cliqueRank 0"]).nvlink_domain, None);
    for line in [
        "Channel 00 : 0[0] -> 1[1] via SHM/direct/direct",
        "Ring 00 : 0[0] -> 1[1] via direct shared memory",
    ] {
        assert_eq!(clues(&[line]).shared_memory, Some(format!("NCCL INFO {line}")));
    }
    assert_eq!(clues_in("export NCCL_P2P_DISABLE=1\n").settings.len(), 1);
    assert_eq!(clues_in("I also tried NCCL_P2P_DISABLE=1\n# export NCCL_ALGO=Tree\n").settings, []);
}

#[case]
fn each_run_keeps_one_line_for_each_of_its_own_facts() {
    let channels = String::from_iter((0..500).map(|at| {
        logged(
            "box0",
            &[
                &format!("Channel {at} : {at}[0] -> 8[0] [send] via NET/IB/{at}/GDRDMA"),
                "Connected all trees",
            ],
        )
    }));
    let inside = run(16, 20..=22)
        .replace("\n2097152 ", &format!("\n{}2097152 ", logged("box1", &["Using network Socket"])));
    let after = logged("box0", &["Using network gIB"]);
    let series = all(&[channels, run(16, 20..=21), inside, run(16, 20..=21), after].concat());
    let lines = Vec::from_iter(series.iter().map(|each| each.log_lines.join("\n")));
    assert_eq!(
        lines,
        [
            "NCCL INFO Channel 0 : 0[0] -> 8[0] [send] via NET/IB/0/GDRDMA",
            "NCCL INFO Using network Socket",
            "NCCL INFO Using network gIB"
        ]
    );
}

#[case]
fn addresses_and_host_names_are_hidden() {
    for (said, shown) in [
        ("from 10.0.0.7<4711> to box1.cluster.", "from …<4711> to …."),
        ("on ib0:fe80::ba3f:d2ff:fe01:2%ib0<0>", "on ib0:…%…<0>"),
        ("gid ::ffff:10.1.2.3 or 2001:db8::1, peer a.b.example", "gid … or …, peer …"),
        ("cannot open /home/ada/topo.xml in 2.21.5", "cannot open /home/…/topo.xml in 2.21.5"),
    ] {
        let series = only(&format!(
            "[1,0]<stdout>:box0:1:2 [0] x.cc:1 NCCL WARN {said}\n{}",
            run(16, 20..=21)
        ));
        assert_eq!(series.log_lines, [format!("NCCL WARN {shown}")]);
    }
}
