//! Written by `npm run fit`.

use super::{Constants, Spread};

/// The constants that fit the measured sweeps.
#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub const FITTED: Constants = Constants([
    0.9244, // VoltaShare
    0.7754, // AmpereShare
    0.8435, // HopperShare
    0.7023, // BlackwellShare
    0.7500, // InstinctShare
    0.6097, // PcieShare
    0.7250, // HopperNvlsShare
    0.5871, // BlackwellNvlsShare
    1.8554, // VoltaHop
    1.1886, // AmpereHop
    0.7097, // HopperHop
    0.7294, // BlackwellHop
    0.8000, // InstinctHop
    1.1922, // PcieHop
    1.0000, // InfinibandShare
    0.9692, // RoceShare
    0.9845, // EfaShare
    0.8472, // SlingshotShare
    0.9000, // TcpShare
    1.8555, // SocketRate
    0.5770, // StagedShare
    3.8437, // InfinibandHop
    12.2463, // RoceHop
    33.4674, // EfaHop
    7.5257, // SlingshotHop
    25.3614, // TcpHop
    0.8098, // LaterEfaHops
    4.7510, // LlStart
    12.5986, // Ll128Start
    8.4659, // SimpleStart
    27.3501, // NvlsStart
    1.3755, // Ll128InsideHops
    4.7464, // SimpleInsideHops
    2.2476, // Ll128NetworkHops
    2.8552, // SimpleNetworkHops
    0.9702, // RingNetworkHops
    1.3683, // ProxiedHops
    0.4028, // LlShare
    0.1516, // LlNetworkShare
    0.8119, // Ll128Share
    0.8600, // TreeShare
    1.0000, // TreeNetworkShare
    0.9883, // NvlsTreeShare
    0.3181, // RingFill
    1.9276, // TreeFill
    1.0728, // NvlsFill
    4.3276, // Launch
]);

/// How far the sweeps of a publisher lie from a fit on the others.
pub const SPREAD: Spread = Spread { latency: [1.62, 2.46], transfer: [1.29, 1.45] };
