//! The faults that a diagnosis can name, each with what an operator can do about it.

use crate::base::msg::Msg;
use crate::gpu::Transport;
use serde::Serialize;

/// A kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum CauseKind {
    /// The benchmark found wrong elements.
    WrongResults,
    /// NCCL reported an error, and the run ended.
    Failure,
    /// Large sizes are far slower than smaller ones.
    Collapse,
    /// In place is far slower than out of place.
    InPlace,
    /// TCP instead of RDMA.
    Sockets,
    /// Data passes through host memory on its way to the cards.
    NoGpudirect,
    /// Data passes through host memory between the GPUs of a node.
    P2pOff,
    /// PCIe's Access Control Services detour traffic through the CPU.
    Acs,
    /// Some cards are idle.
    FewerCards,
    /// A slot or an uplink is too narrow.
    Pcie,
    /// A variable holds NCCL back.
    Settings,
    /// The hosts of an NVLink domain talk through their cards.
    NvlinkDomain,
    /// One link runs below its rate.
    DegradedLink,
}

/// A likely cause.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cause {
    /// Its kind.
    pub kind: CauseKind,
    /// Its name for people.
    pub title: Msg,
    /// What points to it, with the log's line where there is one.
    pub evidence: Msg,
    /// The command that confirms it.
    pub check: String,
    /// What to look for in that command's output, and what to do then.
    pub advice: Msg,
}

/// The benchmark with the sizes that a verdict needs.
pub const SWEEP: &str = "all_reduce_perf -b 8 -e 8G -f 2 -g 1";

/// What the commands depend on.
#[derive(Clone, Copy)]
pub struct Site {
    pub fabric: Transport,
    pub is_networked: bool,
    pub is_amd: bool,
    pub is_mpi: bool,
}

impl Site {
    /// The command that lists the cards that are up.
    fn cards(self) -> &'static str {
        match self.fabric {
            Transport::Efa => "fi_info -p efa",
            Transport::Slingshot => "fi_info -p cxi",
            Transport::Tcp => "ip -brief link",
            _ => "ibstat",
        }
    }

    fn either(self, nvidia: &str, amd: &str) -> String {
        (if self.is_amd { amd } else { nvidia }).into()
    }

    pub fn cause(self, kind: CauseKind, evidence: Msg) -> Cause {
        let (title, check, advice) = match kind {
            CauseKind::WrongResults => (
                msg!("The results are wrong"),
                self.either(
                    "sudo dmesg | grep -i -e xid -e aer",
                    "sudo dmesg | grep -i -e amdgpu -e aer",
                ),
                msg!(
                    "Look for hardware errors on each host, and run pairs of hosts to find the one at fault. Do not train on it until the results are right."
                ),
            ),
            CauseKind::Failure => (
                msg!("The run failed"),
                format!("NCCL_DEBUG=INFO {SWEEP} 2>&1 | grep WARN"),
                msg!(
                    "The first warning names the host and the peer at fault; the later ones follow from it. For a completion with an error, check that port and the switches' flow control, and run those two hosts alone."
                ),
            ),
            CauseKind::Collapse if self.is_mpi => (
                msg!("The rate collapses at large sizes"),
                "ompi_info --param coll tuned --level 9".into(),
                msg!(
                    "The library may change to a poor algorithm or protocol there. Force another algorithm, and run again while no other job uses the network."
                ),
            ),
            CauseKind::Collapse if self.is_networked => (
                msg!("The rate collapses at large sizes"),
                match self.fabric {
                    Transport::Infiniband | Transport::Roce => "rdma statistic show".into(),
                    _ => "ip -statistics link".into(),
                },
                msg!(
                    "Run it before and after the benchmark. Counters of drops, timeouts or retransmissions that rise mean congestion: check the cables, and the switches' routing and flow control."
                ),
            ),
            CauseKind::Collapse => (
                msg!("The rate collapses at large sizes"),
                format!("NCCL_ALGO=Ring NCCL_PROTO=Simple {SWEEP}"),
                msg!(
                    "If this run keeps its rate, the library chooses badly at those sizes: set these variables or update it. If not, look for another job on the GPUs."
                ),
            ),
            CauseKind::InPlace => (
                msg!("In place is far slower"),
                format!("RCCL_MSCCL_ENABLE=0 NCCL_ALGO=Ring {SWEEP}"),
                msg!(
                    "Training reduces in place, so this is the rate that it gets. If the two columns agree in this run, the library takes a poor path in place: keep these variables or update it."
                ),
            ),
            CauseKind::Sockets => (
                msg!("Traffic goes over TCP sockets"),
                self.cards().into(),
                msg!(
                    "Run it inside the job's container, where it must list the NICs. Then check that NCCL's network plugin loads, and that NCCL_IB_DISABLE and NCCL_NET are not set."
                ),
            ),
            CauseKind::NoGpudirect => (
                msg!("GPUDirect RDMA is off"),
                "NCCL_DEBUG=INFO all_reduce_perf -g 1 | grep 'via NET'".into(),
                msg!(
                    "Run it across the hosts. If its lines lack GDRDMA, load the peer-memory module (nvidia-peermem) on every host or use a driver with DMA-BUF, and check NCCL_NET_GDR_LEVEL."
                ),
            ),
            CauseKind::P2pOff => (
                msg!("Peer-to-peer is off inside the nodes"),
                self.either("nvidia-smi topo -p2p r", "rocm-smi --showtopoaccess"),
                msg!(
                    "Every pair of GPUs should have access. Unset NCCL_P2P_DISABLE and NCCL_P2P_LEVEL, and let each process see all of its host's GPUs."
                ),
            ),
            CauseKind::Acs => (
                msg!("ACS detours PCIe traffic through the CPU"),
                "sudo lspci -vvv | grep ACSCtl".into(),
                msg!(
                    "SrcValid+ means that Access Control Services are on. On bare metal, turn them off and put the IOMMU in pass-through mode. ib_write_bw can pass in spite of this fault."
                ),
            ),
            CauseKind::FewerCards => (
                msg!("Some NICs are not used"),
                self.cards().into(),
                msg!(
                    "Every NIC should be active on every host, and in the list that NCCL prints with NCCL_DEBUG=INFO. Check the devices that the container has, and on InfiniBand or RoCE also NCCL_IB_HCA."
                ),
            ),
            CauseKind::Pcie => (
                msg!("A PCIe link is too narrow"),
                "sudo lspci -vv | grep -e LnkCap -e LnkSta".into(),
                msg!(
                    "Where LnkSta is below LnkCap, reseat the device. Otherwise move it to a wider slot, or to a PCIe switch that it does not share."
                ),
            ),
            CauseKind::Settings => (
                msg!("A setting holds NCCL back"),
                "env | grep NCCL_; cat /etc/nccl.conf ~/.nccl.conf".into(),
                msg!("Unset it and run again. NCCL's own choices are nearly always better."),
            ),
            CauseKind::NvlinkDomain => (
                msg!("The hosts do not use NVLink between them"),
                "nvidia-imex-ctl -N".into(),
                msg!(
                    "Every host of the rack must be ready in one IMEX domain, and the container needs an IMEX channel. Check that NCCL_MNNVL_ENABLE is not 0."
                ),
            ),
            CauseKind::DegradedLink if self.is_networked => (
                msg!("One link runs below its rate"),
                format!("{}; sudo lspci -vv | grep downgraded", self.cards()),
                msg!(
                    "Every port should have its full rate. Run pairs of hosts: if the drop follows one of them, check its cables, or report that host to your provider."
                ),
            ),
            CauseKind::DegradedLink => (
                msg!("One link runs below its rate"),
                self.either("nvidia-smi nvlink -s", "amd-smi xgmi"),
                msg!(
                    "Every link of every GPU should be active at its full rate. If one is not, reset that GPU."
                ),
            ),
        };
        Cause { kind, title, evidence, check, advice }
    }
}
