//! The constants of the prediction. Each starts from NCCL's own planning figure, and `fitted.rs` has what
//! the measured sweeps make of it.

use std::ops::Index;
use strum::{AsRefStr, EnumCount, VariantArray};

macro_rules! constants {
    ($($(#[$doc:meta])+ $name:ident = $prior:expr;)+) => {
        /// A constant of the prediction. Times are in microseconds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, EnumCount, VariantArray)]
        pub enum Constant {
            $($(#[$doc])+ $name),+
        }

        impl Constants {
            /// The values before any fit.
            pub const PRIORS: Self = Self([$($prior),+]);
        }
    };
}

/// A value for each [`Constant`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constants(pub [f64; Constant::COUNT]);

impl Index<Constant> for Constants {
    type Output = f64;

    fn index(&self, constant: Constant) -> &f64 {
        &self.0[constant as usize]
    }
}

constants! {
    /// The share of NVLink 2's rate that a ring achieves.
    VoltaShare = 0.8;
    /// The same for NVLink 3.
    AmpereShare = 0.8;
    /// The same for NVLink 4.
    HopperShare = 0.824;
    /// The same for NVLink 5.
    BlackwellShare = 0.802;
    /// The same for XGMI, of whose 64 GB/s RCCL plans with 48.
    InstinctShare = 0.75;
    /// The same for PCIe.
    PcieShare = 0.75;
    /// The share of NVLink 4's rate that NVLS achieves.
    HopperNvlsShare = 0.7;
    /// The same for NVLink 5.
    BlackwellNvlsShare = 0.594;
    /// A hop over NVLink 2 with LL.
    VoltaHop = 0.6;
    /// The same for NVLink 3.
    AmpereHop = 0.6;
    /// The same for NVLink 4.
    HopperHop = 0.6;
    /// The same for NVLink 5.
    BlackwellHop = 0.6;
    /// The same for XGMI.
    InstinctHop = 0.8;
    /// The same for PCIe.
    PcieHop = 1.0;
    /// The share of an InfiniBand card's rate that is achieved.
    InfinibandShare = 0.96;
    /// The same for RoCE.
    RoceShare = 0.96;
    /// The same for EFA.
    EfaShare = 0.96;
    /// The same for Slingshot.
    SlingshotShare = 0.96;
    /// The same for TCP.
    TcpShare = 0.9;
    /// The most GB/s that a node's sockets carry.
    SocketRate = 3.0;
    /// What is left of a card's share where data passes through host memory.
    StagedShare = 0.6;
    /// A tree's hop over InfiniBand with LL.
    InfinibandHop = 6.0;
    /// The same for RoCE.
    RoceHop = 8.0;
    /// The same for EFA.
    EfaHop = 30.0;
    /// The same for Slingshot.
    SlingshotHop = 6.0;
    /// The same for TCP.
    TcpHop = 30.0;
    /// How much of that EFA's later cards, which came with Hopper, take.
    LaterEfaHops = 1.0;
    /// The start of a collective with LL.
    LlStart = 6.7;
    /// The same for LL128.
    Ll128Start = 14.0;
    /// The same for Simple.
    SimpleStart = 8.4;
    /// The same for NVLS.
    NvlsStart = 25.0;
    /// LL128's hop inside a node, in hops of LL.
    Ll128InsideHops = 2.6;
    /// The same for Simple.
    SimpleInsideHops = 6.0;
    /// LL128's hop between nodes, in hops of LL.
    Ll128NetworkHops = 1.6;
    /// The same for Simple.
    SimpleNetworkHops = 2.8;
    /// A ring's hop between nodes, in a tree's hops.
    RingNetworkHops = 0.54;
    /// A hop inside a node once the network's proxy threads take part, in hops without them.
    ProxiedHops = 1.67;
    /// The share of Simple's rate that LL has inside a node.
    LlShare = 0.35;
    /// The same between nodes.
    LlNetworkShare = 0.2;
    /// The share of Simple's rate that LL128 has.
    Ll128Share = 0.92;
    /// The share of a ring's rate that a tree has inside a node.
    TreeShare = 0.85;
    /// The same between nodes.
    TreeNetworkShare = 0.92;
    /// The share of NVLS's rate that is left with trees between the nodes.
    NvlsTreeShare = 0.92;
    /// The time to fill a ring's pipeline, in √(latency × transfer time).
    RingFill = 0.3;
    /// The same for trees.
    TreeFill = 1.0;
    /// The same for NVLS.
    NvlsFill = 1.0;
    /// The time to launch on each GPU that a process drives.
    Launch = 4.5;
}
