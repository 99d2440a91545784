//! NCCL's latency and bandwidth for each algorithm and protocol, and its choice among them.

use super::search::Graph;

const PROTOCOLS: [&str; 3] = ["LL", "LL128", "Simple"];
const LL: usize = 0;
const LL128: usize = 1;
const SIMPLE: usize = 2;

/// Microseconds by protocol, for the tree and the ring.
type Latencies = [[f64; 3]; 2];
const BASE: Latencies = [[6.8, 14.0, 8.4], [6.6, 14.0, 8.4]];
const NVLINK: Latencies = [[0.6, 1.25, 4.0], [0.6, 1.9, 3.4]];
const PCI: Latencies = [[1.0, 1.9, 4.0], [1.0, 2.5, 5.7]];
const NET: Latencies = [[5.0, 8.5, 14.0], [2.7, 4.0, 14.0]];

/// GB/s by generation; for the trees, per channel on one node, two and more.
const LL_IN_ONE_NODE: [f64; 4] = [39.0, 87.7, 141.0, 282.0];
const RING_LL128: [f64; 4] = [20.0, 20.0, 36.7, 40.0];
const TREE_LL128: [[f64; 3]; 4] = [[20.0; 3], [20.0; 3], [36.7, 36.7, 29.0], [55.6, 31.67, 20.0]];
const TREE: [[f64; 3]; 4] =
    [[26.5, 18.5, 10.0], [24.0, 23.6, 17.8], [38.7, 41.4, 36.0], [70.0, 42.8, 24.0]];

/// The tenths of its bandwidth that a tree reaches, by protocol and by doubling from 64 B. Only NVLSTree uses the last.
const TREE_TENTHS: [[u8; 24]; 3] = [
    [10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 10],
    [10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10, 10],
    [9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9, 9],
];

/// The share of an NVSwitch's sums that NCCL counts on, by generation.
const NVLS_EFFICIENCY: [f64; 4] = [0.0, 0.0, 0.85, 0.74];
/// GB/s per channel by generation, on two nodes and more.
const NVLS_TREE: [[f64; 2]; 4] = [[0.0; 2], [0.0; 2], [57.7, 45.5], [96.0, 80.0]];
/// Microseconds in the switch, and for a hop between nodes.
const NVLS_LATENCY: f64 = 25.0;
const NVLS_HOP: f64 = 20.9;

/// What NCCL knows of a job when it chooses.
pub struct Tuning {
    pub generation: usize,
    pub ranks: usize,
    pub nodes: usize,
    pub rings: Graph,
    pub trees: Graph,
    pub nvls: Option<Graph>,
    pub is_amd: bool,
    pub is_x86: bool,
    pub has_nvlink: bool,
}

/// An algorithm with a protocol.
pub struct Choice {
    pub name: String,
    pub seconds: f64,
    pub channels: f64,
    /// The rate of one channel, in GB/s.
    pub rate: f64,
}

/// The share of its bandwidth that a tree reaches at a size. Past the table it is all.
fn tree_share(tenths: &[u8], bytes: u64) -> f64 {
    let own = (bytes / 64).checked_ilog2().and_then(|doubling| tenths.get(doubling as usize));
    own.map_or(1.0, |&tenths| f64::from(tenths) / 10.0)
}

/// The functions for the algorithms give a latency in µs and a bandwidth in GB/s.
impl Tuning {
    fn rate(&self, graph: Graph) -> f64 {
        if self.nodes <= 2 { graph.intra } else { graph.inter }
    }

    /// Which of the figures for one node, two and more applies.
    fn scale(&self) -> usize {
        self.nodes.min(3) - 1
    }

    /// The latency of a step inside a node, and between nodes.
    fn steps(&self, row: usize, protocol: usize) -> (f64, f64) {
        let intra = if self.has_nvlink { NVLINK } else { PCI }[row][protocol];
        (intra, NET[if self.ranks == self.nodes { 0 } else { row }][protocol])
    }

    fn most_ll(&self) -> f64 {
        let [two, more] = if self.is_amd { [22.5, 19.0] } else { [39.0, 20.4] };
        [LL_IN_ONE_NODE[self.generation], two, more][self.scale()]
    }

    fn of_bus(&self, bus: f64) -> f64 {
        bus * self.ranks as f64 / (2.0 * (self.ranks - 1) as f64)
    }

    fn ring(&self, protocol: usize, bytes: u64) -> (f64, f64) {
        let (nodes, ranks) = (self.nodes as f64, self.ranks as f64);
        let (intra, inter) = self.steps(1, protocol);
        let channels = self.rings.channels;
        let posting = f64::from(
            u8::from(self.nodes > 1)
                * (1 + u8::from(self.is_amd))
                * if protocol == SIMPLE { 3 } else { 1 },
        );
        let mut latency = BASE[1][protocol]
            + 2.0 * (ranks - nodes) * intra.max(posting)
            + 2.0 * (nodes - 1.0) * inter;
        if protocol == SIMPLE && self.nodes > 1 && bytes as f64 >= 64.0 * ranks * 2.0 * channels {
            latency *= if self.generation == 0 { 1.9 } else { 1.4 };
        }
        let all = channels * self.rate(self.rings);
        let bus = match protocol {
            LL => self.most_ll().min(all / 2.0),
            LL128 => (0.92 * all).min(channels * RING_LL128[self.generation]),
            _ => all,
        };
        (latency, self.of_bus(bus))
    }

    fn tree(&self, protocol: usize, bytes: u64) -> (f64, f64) {
        let (intra, inter) = self.steps(0, protocol);
        let (chain, levels) = ((self.ranks / self.nodes - 1) as f64, f64::from(self.nodes.ilog2()));
        let (channels, scale) = (self.trees.channels, self.scale());
        let simple = channels * (0.92 * self.rate(self.trees)).min(TREE[self.generation][scale]);
        let bus = match protocol {
            LL => (simple / 3.8).min(self.most_ll()),
            LL128 => (simple * if self.nodes == 1 { 7.0 / 9.0 } else { 120.0 / 128.0 })
                .min(channels * TREE_LL128[self.generation][scale]),
            _ => simple,
        };
        let pattern = if self.ranks == self.nodes { 0.85 } else { 1.0 };
        (
            BASE[0][protocol] + 2.0 * (chain * intra + levels * inter),
            bus * pattern / 2.0 * tree_share(&TREE_TENTHS[protocol][..23], bytes),
        )
    }

    /// NVLS in one node, and NVLSTree in several.
    fn nvls(&self, Graph { channels, intra, inter }: Graph, bytes: u64) -> (f64, f64) {
        // The sum and the multicast overlap.
        let summed = 2.0 * intra * NVLS_EFFICIENCY[self.generation] * (channels - 1.0) / channels;
        let [two, more] = NVLS_TREE[self.generation];
        let most = [inter, (2.0 * inter).min(two), inter.min(more)][self.scale()];
        let is_corrected = self.nodes > 1 && self.generation == 3 && self.is_x86;
        let share = if is_corrected { tree_share(&TREE_TENTHS[SIMPLE], bytes) } else { 1.0 };
        (
            NVLS_LATENCY + 2.0 * f64::from(self.nodes.ilog2()) * NVLS_HOP,
            self.of_bus(channels * summed.min(most)) * share,
        )
    }

    /// The first of the fastest pairs that are allowed.
    pub fn choose(&self, bytes: u64) -> Choice {
        let choice =
            |name, protocol: usize, graph: Graph, (latency, bandwidth): (f64, f64)| Choice {
                name: format!("{name} {}", PROTOCOLS[protocol]),
                seconds: (latency + bytes as f64 / (1000.0 * bandwidth)) / 1e6,
                channels: graph.channels,
                rate: self.rate(graph),
            };
        let protocols = || (0..3).filter(|&protocol| protocol != LL128 || self.has_nvlink);
        let tree = |own| choice("Tree", own, self.trees, self.tree(own, bytes));
        let rings = protocols().map(|own| choice("Ring", own, self.rings, self.ring(own, bytes)));
        let name = if self.nodes == 1 { "NVLS" } else { "NVLSTree" };
        let nvls = self.nvls.map(|graph| choice(name, SIMPLE, graph, self.nvls(graph, bytes)));
        let others = protocols().skip(1).map(tree).chain(rings).chain(nvls);
        others.fold(tree(LL), |best, own| if own.seconds < best.seconds { own } else { best })
    }
}
