//! Written by `npm run fit`.

use super::{Constants, Spread};

/// The constants that fit the measured sweeps.
#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub const FITTED: Constants = Constants([
    0.9184, // VoltaShare
    0.7754, // AmpereShare
    0.8435, // HopperShare
    0.7078, // BlackwellShare
    0.7500, // InstinctShare
    0.6074, // PcieShare
    0.7250, // HopperNvlsShare
    0.5848, // BlackwellNvlsShare
    1.8337, // VoltaHop
    1.1840, // AmpereHop
    0.7070, // HopperHop
    0.7209, // BlackwellHop
    0.8000, // InstinctHop
    1.1829, // PcieHop
    0.9700, // InfinibandShare
    0.9700, // RoceShare
    0.9700, // EfaShare
    0.8605, // SlingshotShare
    0.9000, // TcpShare
    3.1195, // SocketRate
    0.5815, // StagedShare
    3.6965, // InfinibandHop
    11.9160, // RoceHop
    33.3369, // EfaHop
    7.4671, // SlingshotHop
    26.3717, // TcpHop
    0.8098, // LaterEfaHops
    4.8070, // LlStart
    12.7471, // Ll128Start
    8.3346, // SimpleStart
    27.8895, // NvlsStart
    1.3648, // Ll128InsideHops
    4.8780, // SimpleInsideHops
    2.2127, // Ll128NetworkHops
    2.9115, // SimpleNetworkHops
    0.9855, // RingNetworkHops
    1.3737, // ProxiedHops
    0.3997, // LlShare
    0.1527, // LlNetworkShare
    0.7917, // Ll128Share
    0.8500, // TreeShare
    0.9700, // TreeNetworkShare
    0.9700, // NvlsTreeShare
    0.2919, // RingFill
    1.9733, // TreeFill
    1.0277, // NvlsFill
    4.3445, // Launch
]);

/// How far the sweeps of a publisher lie from a fit on the others.
pub const SPREAD: Spread =
    Spread { latency: [1.40, 1.95], transfer: [1.21, 1.37], one_node: [1.06, 1.16] };
