//! NCCL's time as a closed form: the least of several candidates, each a latency and a size over a rate.

use super::Constant::*;
use super::{Constant, Constants, FITTED, Generation, Inside, Machine, Transport};
use crate::base::math::all_but_one;
use crate::schedule::Collective;
use serde::Serialize;

/// NCCL's algorithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Algo {
    /// Rings that visit a whole node before they leave it.
    Ring,
    /// A chain inside each node, and two binary trees between nodes.
    Tree,
    /// The NVSwitch sums.
    Nvls,
    /// The NVSwitch sums inside each node, with trees between nodes.
    NvlsTree,
}

impl Algo {
    /// The values of `NCCL_ALGO` that a scenario can give.
    pub const NAMES: [&str; 3] = ["ring", "tree", "nvls"];

    /// The algorithm of such a name. `nvls` stands for NVLSTree too.
    pub fn named(name: &str) -> Option<Self> {
        let at = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some([Self::Ring, Self::Tree, Self::Nvls][at])
    }

    /// Its name as NCCL writes it.
    pub fn title(self) -> &'static str {
        ["Ring", "Tree", "NVLS", "NVLSTree"][self as usize]
    }
}

/// How NCCL tells that data has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::AsRefStr)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Protocol {
    /// A flag with every four bytes.
    LL,
    /// A flag with every 120 bytes.
    LL128,
    /// A fence after each slot of a buffer.
    Simple,
}

/// What a healthy machine's links achieve with the Simple protocol, in bytes per second and seconds.
#[derive(Clone, Copy, Debug)]
pub struct Achieved {
    /// One GPU's links inside a node.
    pub inside: f64,
    /// The same when the switch sums.
    pub nvls: f64,
    /// All the cards of a node together.
    pub cards: f64,
    /// The quickest hop inside a node.
    pub inside_hop: f64,
    /// The quickest hop between nodes.
    pub network_hop: f64,
}

/// What the links achieve with one algorithm and protocol, in bytes per second and seconds.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// One GPU's links inside a node.
    pub inside: f64,
    /// All the cards of a node together.
    pub cards: f64,
    /// A hop inside a node.
    pub inside_hop: f64,
    /// A hop between nodes.
    pub network_hop: f64,
    /// The mean of a way through a node and on to the next, which is what a sender waits for. NCCL keeps enough
    /// in flight to pay for the network once in each node.
    pub mean_hop: f64,
    /// The time until the first messages are sent.
    pub start: f64,
}

/// One way to run a collective, and its time.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The algorithm.
    pub algo: Algo,
    /// The protocol.
    pub protocol: Protocol,
    /// The whole time.
    pub seconds: f64,
    /// The part of it in which data moves at the full rate.
    pub transfer: f64,
    /// The part in which its pipeline fills and empties.
    pub filling: f64,
    /// Whether the cards limit that rate, rather than the links inside a node.
    pub is_card_bound: bool,
    /// The rates and delays that the network model gives its schedule.
    pub pace: Pace,
}

impl Candidate {
    /// Its algorithm and protocol, such as `Ring LL128`.
    pub fn title(&self) -> String {
        format!("{} {}", self.algo.title(), self.protocol.as_ref())
    }
}

/// A machine with the constants that say what it achieves.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    /// The machine.
    pub machine: Machine,
    /// The constants.
    pub constants: &'a Constants,
    /// Leaves out NVLS, and what a tree gains on two nodes. Many healthy machines run so, by version or setting.
    pub is_plain: bool,
}

/// A share of a PCIe slot's rate that no card exceeds.
const SLOT_SHARE: f64 = 0.9;

/// NVLS's busbw grows up to so many GPUs. An NVL72 measures what eight B200s do.
const NVLS_GROWS_TO: f64 = 8.0;

impl Machine {
    /// The machine with the fitted constants.
    pub fn model(&self) -> Model<'static> {
        Model { machine: *self, constants: &FITTED, is_plain: false }
    }

    /// See [`Model::achieved`].
    pub fn achieved(&self) -> Achieved {
        self.model().achieved()
    }

    /// The pace of an algorithm that is not NCCL's: that of its ring with the Simple protocol, or at the rate of NVLS
    /// where the switch sums.
    pub fn usual_pace(&self, switch_sums: bool) -> Pace {
        let (achieved, ring) = (self.achieved(), (Algo::Ring, Protocol::Simple));
        let pace = self.model().candidate(&achieved, ring, Collective::Allreduce, 0.0).pace;
        if switch_sums && self.has_nvls() { Pace { inside: achieved.nvls, ..pace } } else { pace }
    }

    /// See [`Model::choose`].
    pub fn choose(&self, collective: Collective, bytes: f64, forced: Option<Algo>) -> Candidate {
        self.model().choose(collective, bytes, forced)
    }
}

impl Model<'_> {
    /// What the links achieve.
    pub fn achieved(&self) -> Achieved {
        let (machine, value) = (&self.machine, |constant: Constant| self.constants[constant]);
        let (share, hop) = match machine.generation() {
            Generation::Volta => (VoltaShare, VoltaHop),
            Generation::Ampere => (AmpereShare, AmpereHop),
            Generation::Hopper => (HopperShare, HopperHop),
            Generation::Blackwell => (BlackwellShare, BlackwellHop),
            Generation::Instinct => (InstinctShare, InstinctHop),
            Generation::Pcie => (PcieShare, PcieHop),
        };
        let (card_share, network_hop) = match machine.transport {
            Transport::Infiniband => (InfinibandShare, InfinibandHop),
            Transport::Roce => (RoceShare, RoceHop),
            Transport::Efa => (EfaShare, EfaHop),
            Transport::Slingshot => (SlingshotShare, SlingshotHop),
            Transport::Tcp => (TcpShare, TcpHop),
        };
        let is_blackwell = machine.generation() == Generation::Blackwell;
        let is_later_efa = machine.transport == Transport::Efa
            && (is_blackwell || machine.generation() == Generation::Hopper);
        let when = |applies: bool, constant| if applies { value(constant) } else { 1.0 };
        let wires = machine.cards as f64 * machine.card_rate;
        let most = match machine.transport {
            Transport::Tcp => value(SocketRate) * 1e9,
            _ => machine.per_node as f64 * machine.gpu.pcie_rate * SLOT_SHARE,
        };
        Achieved {
            inside: machine.inside_rate * value(share),
            nvls: machine.inside_rate
                * value(if is_blackwell { BlackwellNvlsShare } else { HopperNvlsShare }),
            cards: (wires * value(card_share) * when(machine.is_staged(), StagedShare)).min(most),
            inside_hop: value(hop) * 1e-6,
            network_hop: value(network_hop) * when(is_later_efa, LaterEfaHops) * 1e-6,
        }
    }

    /// The fastest candidate, which is taken as NCCL's choice. Where `forced` cannot run, NCCL's ring does.
    pub fn choose(&self, collective: Collective, bytes: f64, forced: Option<Algo>) -> Candidate {
        let (machine, achieved) = (&self.machine, self.achieved());
        let nvls = if machine.nodes > 1 { Algo::NvlsTree } else { Algo::Nvls };
        let can_run = |algo| match algo {
            Algo::Ring => true,
            _ if collective != Collective::Allreduce => false,
            Algo::Tree => true,
            _ => machine.has_nvls() && (!self.is_plain || forced.is_some()),
        };
        let forced = forced.map(|algo| if algo == Algo::Nvls { nvls } else { algo });
        let forced = forced.map(|algo| if can_run(algo) { algo } else { Algo::Ring });
        let mut best = None::<Candidate>;
        for algo in [Algo::Ring, Algo::Tree, nvls] {
            for protocol in [Protocol::LL, Protocol::LL128, Protocol::Simple] {
                let has_protocol = match protocol {
                    Protocol::Simple => true,
                    _ if algo == nvls => false,
                    Protocol::LL => true,
                    Protocol::LL128 => machine.inside != Inside::Pcie,
                };
                if has_protocol && forced.map_or(can_run(algo), |forced| forced == algo) {
                    let own = self.candidate(&achieved, (algo, protocol), collective, bytes);
                    best = best.filter(|best| best.seconds <= own.seconds).or(Some(own));
                }
            }
        }
        best.expect("a ring always runs")
    }

    fn candidate(
        &self,
        achieved: &Achieved,
        (algo, protocol): (Algo, Protocol),
        collective: Collective,
        bytes: f64,
    ) -> Candidate {
        let (machine, value) = (&self.machine, |constant: Constant| self.constants[constant]);
        let (gpus, nodes) = (machine.per_node as f64, machine.nodes as f64);
        let is_networked = machine.nodes > 1;
        let (start, inside_hops, network_hops, inside_share, network_share) = match protocol {
            Protocol::LL => (LlStart, 1.0, 1.0, value(LlShare), value(LlNetworkShare)),
            Protocol::LL128 => {
                let share = value(Ll128Share);
                (Ll128Start, value(Ll128InsideHops), value(Ll128NetworkHops), share, share)
            }
            Protocol::Simple => {
                (SimpleStart, value(SimpleInsideHops), value(SimpleNetworkHops), 1.0, 1.0)
            }
        };
        let proxied = if is_networked { value(ProxiedHops) } else { 1.0 };
        let inside_hop = achieved.inside_hop * inside_hops * proxied;
        let network_hop = achieved.network_hop * network_hops;
        let (inside, cards) = (achieved.inside * inside_share, achieved.cards * network_share);
        let climb = 2.0 * nodes.log2() * network_hop;
        // On two nodes a tree sends the vector once each way, and on more the busiest node sends it twice.
        // Sockets gain nothing from that: it is the hosts that limit them.
        let crossings = match machine.nodes {
            2 if self.is_plain || machine.transport == Transport::Tcp => {
                2.0 * all_but_one(machine.ranks)
            }
            2 => 1.0,
            _ => 2.0,
        };
        let tree_cards = cards * value(TreeNetworkShare) / crossings;
        let trees_cards = tree_cards * if machine.nodes == 2 { 1.0 } else { 2.0 };
        let mut pace =
            Pace { inside, cards: trees_cards, inside_hop, network_hop, mean_hop: 0.0, start: 0.0 };
        // The latency, then the size over the time inside a node and between nodes, then the pipeline.
        let (start, hops, inside, cards, fill) = match algo {
            Algo::Ring => {
                let laps = if collective == Collective::Allreduce { 2.0 } else { 1.0 };
                let ring_hop =
                    network_hop * if machine.per_node > 1 { value(RingNetworkHops) } else { 1.0 };
                let lap = (machine.ranks as f64 - nodes) * inside_hop + (nodes - 1.0) * ring_hop;
                let sent = laps * all_but_one(machine.ranks);
                (pace.cards, pace.network_hop) = (cards, ring_hop);
                (start, laps * lap, inside / sent, cards / sent, RingFill)
            }
            Algo::Tree => {
                let hops = 2.0 * (gpus - 1.0) * inside_hop + climb;
                pace.inside *= value(TreeShare);
                // The two ends of a chain send the vector once and the rest twice, which tells in a short one.
                let sent = 2.0 * (all_but_one(machine.per_node) / all_but_one(8)).min(1.0);
                (start, hops, pace.inside / sent.min(gpus - 1.0), tree_cards, TreeFill)
            }
            Algo::Nvls | Algo::NvlsTree => {
                let grown = gpus.min(NVLS_GROWS_TO);
                let beyond = (1.0 - 1.0 / grown) / all_but_one(machine.per_node);
                let share = if is_networked { value(NvlsTreeShare) } else { 1.0 };
                let inside = achieved.nvls / (1.0 + 1.0 / grown) * beyond * share;
                pace.inside = inside * (1.0 + 1.0 / gpus);
                (NvlsStart, climb, inside, tree_cards, NvlsFill)
            }
        };
        let inside = if machine.per_node > 1 { inside } else { f64::INFINITY };
        let is_card_bound = is_networked && cards < inside;
        let (latency, transfer) =
            (value(start) * 1e-6 + hops, bytes / if is_card_bound { cards } else { inside });
        let filling = value(fill) * (latency * transfer).sqrt();
        let running = latency + transfer + filling;
        // Launches overlap with the collectives before them, so the longer of the two prevails.
        let launch = value(Launch) * 1e-6 * machine.per_process as f64;
        let seconds = running.hypot(launch);
        pace.mean_hop = inside_hop + (pace.network_hop - inside_hop).max(0.0) / gpus;
        pace.start = value(start) * 1e-6 + (seconds - running);
        Candidate { algo, protocol, seconds, transfer, filling, is_card_bound, pace }
    }
}
