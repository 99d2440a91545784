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
        fields: &[
            ("topology", "dgx-1"),
            ("ranks", "8"),
            ("bandwidth", "25GB/s"),
            ("alpha", "0.6us"),
            ("latency", "2.8us"),
        ],
        source: static_msg!(
            "NVLink 2 at 25 GB/s a link, from stas00/ml-engineering. A step takes 3.4 µs, as a ring's does over NVLink in NCCL's tuning model. That model's quickest step, 0.6 µs, is assumed for α."
        ),
    },
    Preset {
        name: "h100-node",
        title: static_msg!("an H100 node"),
        fields: &[
            ("topology", "switch:8"),
            ("ranks", "8"),
            ("bandwidth", "450GB/s"),
            ("alpha", "0.6us"),
            ("latency", "1.4us"),
        ],
        source: static_msg!(
            "18 NVLink 4 links of 25 GB/s as one, from stas00/ml-engineering. A step takes 3.4 µs, as a ring's does over NVLink in NCCL's tuning model. That model's quickest step, 0.6 µs, is assumed for α."
        ),
    },
    Preset {
        name: "h100-rail",
        title: static_msg!("an H100 rail cluster"),
        fields: &[
            ("topology", "rail:per-node=8,local-bandwidth=450GB/s,local-latency=1.4us"),
            ("ranks", "32"),
            ("bandwidth", "50GB/s"),
            ("alpha", "0.6us"),
            ("latency", "5.3us"),
        ],
        source: static_msg!(
            "NVLink 4 and a 400 Gb/s InfiniBand port for each GPU, from stas00/ml-engineering. The delays make a step 3.4 µs in a node and 14 µs between nodes, as in NCCL's tuning model. That model's quickest step, 0.6 µs, is assumed for α."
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
        source: static_msg!(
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
        source: static_msg!(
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
        source: static_msg!(
            "RoCE at 100 Gb/s, from stas00/ml-engineering. α, and γ for one CPU core, are assumed."
        ),
    },
];
