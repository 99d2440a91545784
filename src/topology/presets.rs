use crate::base::msg::StaticMsg;
use serde::Serialize;

/// Real hardware, as defaults for the keys that describe it.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Preset {
    /// Its name in a scenario.
    pub name: &'static str,
    /// How a sentence names it.
    pub title: StaticMsg,
    /// The keys that it sets, as `(key, value)`.
    pub fields: &'static [(&'static str, &'static str)],
    /// Where its figures come from, and which are assumed.
    pub source: StaticMsg,
}

/// Every preset. Rates are one way, where vendors often quote the sum of both.
pub static PRESETS: &[Preset] = &[
    Preset {
        name: "dgx-1",
        title: static_msg!("a DGX-1 with V100s"),
        fields: &[("gpu", "v100"), ("topology", "dgx-1"), ("ranks", "8"), ("bandwidth", "25GB/s")],
        source: description!(
            "NVLink 2 at 25 GB/s a link, from stas00/ml-engineering. The network model uses the rates and delays that were fitted to nccl-tests logs."
        ),
    },
    Preset {
        name: "a100-rail",
        title: static_msg!("an A100 rail cluster"),
        fields: &[
            ("gpu", "a100"),
            ("topology", "rail:per-node=8"),
            ("ranks", "32"),
            ("bandwidth", "200Gb/s"),
        ],
        source: description!(
            "NVLink 3 at 300 GB/s, and a 200 Gb/s InfiniBand port for each GPU. The network model uses the rates and delays that were fitted to nccl-tests logs."
        ),
    },
    Preset {
        name: "h100-node",
        title: static_msg!("an H100 node"),
        fields: &[
            ("gpu", "h100"),
            ("topology", "switch:8"),
            ("ranks", "8"),
            ("bandwidth", "450GB/s"),
        ],
        source: description!(
            "18 NVLink 4 links of 25 GB/s as one, from stas00/ml-engineering. The network model uses the rates and delays that were fitted to nccl-tests logs."
        ),
    },
    Preset {
        name: "h100-rail",
        title: static_msg!("an H100 rail cluster"),
        fields: &[
            ("gpu", "h100"),
            ("topology", "rail:per-node=8"),
            ("ranks", "32"),
            ("bandwidth", "400Gb/s"),
        ],
        source: description!(
            "NVLink 4 and a 400 Gb/s InfiniBand port for each GPU, from stas00/ml-engineering. The network model uses the rates and delays that were fitted to nccl-tests logs."
        ),
    },
    Preset {
        name: "b200-node",
        title: static_msg!("a B200 node"),
        fields: &[
            ("gpu", "b200"),
            ("topology", "switch:8"),
            ("ranks", "8"),
            ("bandwidth", "900GB/s"),
        ],
        source: description!(
            "18 NVLink 5 links of 50 GB/s as one. The network model uses the rates and delays that were fitted to nccl-tests logs."
        ),
    },
    Preset {
        name: "b200-rail",
        title: static_msg!("a B200 rail cluster"),
        fields: &[
            ("gpu", "b200"),
            ("topology", "rail:per-node=8"),
            ("ranks", "16"),
            ("bandwidth", "400Gb/s"),
        ],
        source: description!(
            "NVLink 5 at 900 GB/s, and a 400 Gb/s InfiniBand port for each GPU. The network model uses the rates and delays that were fitted to nccl-tests logs."
        ),
    },
    Preset {
        name: "nvl72",
        title: static_msg!("a GB200 NVL72 rack"),
        fields: &[
            ("gpu", "gb200:domain=72"),
            ("topology", "cluster:per-node=4,nics=4"),
            ("ranks", "72"),
            ("bandwidth", "400Gb/s"),
        ],
        source: description!(
            "18 hosts of 4 GPUs in one NVLink 5 domain at 900 GB/s. More ranks fill further racks, which a 400 Gb/s InfiniBand port for each GPU joins. The rates and delays are those that were fitted to logs of B200s."
        ),
    },
    Preset {
        name: "pcie-box",
        title: static_msg!("a PCIe box of RTX 4090s"),
        fields: &[
            ("gpu", "rtx4090"),
            ("topology", "cluster:per-node=8"),
            ("ranks", "8"),
            ("bandwidth", "100Gb/s"),
        ],
        source: description!(
            "Eight GPUs on PCIe 4 at 31.5 GB/s, without NVLink. One 100 Gb/s NIC is assumed for joining further boxes. The network model uses the rates and delays that were fitted to nccl-tests logs."
        ),
    },
    Preset {
        name: "tpu-torus",
        title: static_msg!("a TPU v4 cube"),
        fields: &[
            ("topology", "torus:4x4x4"),
            ("ranks", "64"),
            ("bandwidth", "45GB/s"),
            ("alpha", "0.5us"),
            ("latency", "0.5us"),
        ],
        source: description!(
            "45 GB/s a link, from How To Scale Your Model. Its 1 µs a hop is given for the v5e, and assumed here for a step between neighbours, half of it as α."
        ),
    },
    Preset {
        name: "infiniband",
        title: static_msg!("an InfiniBand fat tree"),
        fields: &[
            ("topology", "fat-tree"),
            ("ranks", "16"),
            ("bandwidth", "200Gb/s"),
            ("alpha", "1us"),
            ("latency", "0.3us"),
        ],
        source: description!(
            "HDR at 200 Gb/s and 0.6 µs, from stas00/ml-engineering; the delay is shared between the two links through a switch. α is assumed."
        ),
    },
    Preset {
        name: "ethernet-lab",
        title: static_msg!("an Ethernet lab"),
        fields: &[
            ("topology", "switch"),
            ("ranks", "8"),
            ("bandwidth", "100Gb/s"),
            ("alpha", "5us"),
            ("gamma", "0.1ns/B"),
        ],
        source: description!(
            "RoCE at 100 Gb/s, from stas00/ml-engineering. α, and γ for one CPU core, are assumed."
        ),
    },
];
