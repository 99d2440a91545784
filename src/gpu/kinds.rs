//! What joins GPUs, inside a node and between nodes.

use crate::base::msg::Msg;
use serde::{Deserialize, Serialize};
use strum::{AsRefStr, VariantArray, VariantNames};

/// What joins the GPUs of a node.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, AsRefStr, VariantArray, VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Inside {
    /// Each GPU has all its NVLinks to a switch.
    Nvswitch,
    /// NVLinks, or AMD's XGMI, from GPU to GPU.
    Nvlink,
    /// Only PCIe.
    Pcie,
}

/// What carries messages between nodes: the key `fabric`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, AsRefStr, VariantArray, VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Transport {
    /// InfiniBand.
    Infiniband,
    /// RDMA over Ethernet.
    Roce,
    /// AWS's Elastic Fabric Adapter.
    Efa,
    /// HPE's Slingshot.
    Slingshot,
    /// Plain sockets.
    Tcp,
}

impl Transport {
    /// Its name for people.
    pub fn title(self) -> Msg {
        Msg::verbatim(match self {
            Self::Infiniband => "InfiniBand",
            Self::Roce => "RoCE",
            Self::Efa => "EFA",
            Self::Slingshot => "Slingshot",
            Self::Tcp => "TCP",
        })
    }
}
