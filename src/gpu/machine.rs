//! A job's GPUs and links, as NCCL's time depends on them.

use super::{Generation, Gpu, GpuSpec, Inside, Transport};
use crate::base::error::Result;
use crate::topology::{NetworkSpec, Topology};

/// No network card is faster, so a switch with faster links is the inside of a node.
pub const FASTEST_CARD: f64 = 100e9;

/// No host has more GPUs, so a larger pasted network is one of hosts.
const LARGEST_HOST: usize = 16;

/// Equal nodes on a network that does not block. An NVLink domain counts as one node. Rates are nominal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Machine {
    /// The GPU.
    pub gpu: &'static Gpu,
    /// What joins the GPUs of a node.
    pub inside: Inside,
    /// What the links of one GPU carry together, to the others of its node that take part.
    pub inside_rate: f64,
    /// The GPUs that one process drives.
    pub per_process: usize,
    /// The GPUs that take part.
    pub ranks: usize,
    /// The most of them in one node.
    pub per_node: usize,
    /// The nodes.
    pub nodes: usize,
    /// The hosts that make up a node: more than one in an NVLink domain.
    pub hosts_per_node: usize,
    /// The network cards of a node.
    pub cards: usize,
    /// The rate of one of them.
    pub card_rate: f64,
    /// What carries messages between nodes.
    pub transport: Transport,
}

/// What a topology says of one host.
struct Host {
    gpus: usize,
    cards: usize,
    inside: Option<Inside>,
    inside_rate: Option<f64>,
}

impl Machine {
    /// Hosts of `gpus` GPUs and `cards` cards each, which the ranks fill in order.
    pub fn of_hosts(
        spec: &GpuSpec,
        ranks: usize,
        [gpus, cards]: [usize; 2],
        card_rate: f64,
    ) -> Self {
        Self::new(spec, ranks, &Host { gpus, cards, inside: None, inside_rate: None }, card_rate)
    }

    /// The machine that a topology describes. One without nodes of its own has a host for each GPU.
    pub fn of(spec: &GpuSpec, network: &NetworkSpec, ranks: usize, bandwidth: f64) -> Result<Self> {
        let topology = network.build(ranks, 0)?;
        let lone = Host { gpus: 1, cards: 1, inside: None, inside_rate: None };
        let has_nodes = network.graph.as_ref().is_some_and(|graph| graph.nodes.is_some());
        let host = match network.generator.name {
            "cluster" | "rail" => Host {
                gpus: topology.tiers()[0].span,
                cards: topology.cards(),
                inside: None,
                inside_rate: network.options.bandwidth("local-bandwidth")?,
            },
            "switch" if bandwidth > FASTEST_CARD || bandwidth == spec.inside_rate() => {
                Host { gpus: ranks, inside_rate: Some(bandwidth), ..lone }
            }
            _ => match wired_host(&*topology, ranks, has_nodes, bandwidth) {
                Some(host) => host,
                // Nothing but cards joins these GPUs, whatever domain they are sold in.
                None => {
                    return Ok(Self::new(
                        &GpuSpec { domain: None, ..*spec },
                        ranks,
                        &lone,
                        bandwidth,
                    ));
                }
            },
        };
        Ok(Self::new(spec, ranks, &host, bandwidth))
    }

    fn new(spec: &GpuSpec, ranks: usize, host: &Host, card_rate: f64) -> Self {
        let inside = spec.inside.or(host.inside).unwrap_or(spec.inside());
        let hosts = ranks.div_ceil(host.gpus);
        let domain = spec.domain.filter(|_| inside != Inside::Pcie);
        let joined = domain.map_or(1, |domain| (domain / host.gpus).max(1));
        let nodes = hosts.div_ceil(joined);
        let hosts_per_node = hosts.div_ceil(nodes);
        let per_node = (hosts_per_node * host.gpus).min(ranks);
        // Direct links to GPUs that take no part are idle.
        let peers = spec.gpu.peers.unwrap_or(host.gpus.clamp(2, 4) - 1);
        let used = match inside {
            Inside::Nvlink => (per_node - 1).clamp(1, peers) as f64 / peers as f64,
            _ => 1.0,
        };
        let whole = GpuSpec { inside: Some(inside), ..*spec }.inside_rate();
        Self {
            gpu: spec.gpu,
            inside,
            inside_rate: host.inside_rate.unwrap_or(whole * used),
            per_process: spec.per_process.min(host.gpus).min(ranks),
            ranks,
            per_node,
            nodes,
            hosts_per_node,
            cards: host.cards * hosts_per_node,
            card_rate,
            transport: spec.transport,
        }
    }

    /// The network cards of one host.
    pub fn cards_per_host(&self) -> usize {
        self.cards / self.hosts_per_node
    }

    /// The generation whose constants the links inside a node have.
    pub fn generation(&self) -> Generation {
        if self.inside == Inside::Pcie { Generation::Pcie } else { self.gpu.generation }
    }

    /// Whether its NVSwitches can sum. NCCL does not use that for two GPUs.
    pub fn has_nvls(&self) -> bool {
        matches!(self.gpu.generation, Generation::Hopper | Generation::Blackwell)
            && self.inside == Inside::Nvswitch
            && self.per_node > 2
    }

    /// Whether data passes through host memory on its way to a card, as it does with EFA before the A100.
    pub fn is_staged(&self) -> bool {
        self.transport == Transport::Efa
            && matches!(self.generation(), Generation::Volta | Generation::Pcie)
    }
}

/// The host of a DGX-1 or a pasted topology: its rings, or the links of its own to the lowest switch.
fn wired_host(
    topology: &(dyn Topology + 'static),
    ranks: usize,
    has_nodes: bool,
    bandwidth: f64,
) -> Option<Host> {
    let own_rate = |from, to| Some(topology.wire(from, to).speed?.0).filter(|rate| !rate.is_nan());
    let endpoints = topology.endpoints();
    let mut circles = topology.circles();
    // The links of a host's idle GPUs are lost to its rings. Where no ring is left, one is relayed.
    if !circles.is_empty() && (2..endpoints).contains(&ranks) && endpoints <= LARGEST_HOST {
        let used = Vec::from_iter(0..ranks);
        circles = topology.circles_among(&used);
        circles.extend(circles.is_empty().then_some(used));
    }
    if let Some(circle) = circles.first().filter(|circle| circle.len() > 1) {
        // Rings that run along one cable share it, and the slowest hop paces a ring.
        let hop = |circle: &[usize], at: usize| [circle[at], circle[(at + 1) % circle.len()]];
        let share = |[from, to]: [usize; 2]| {
            let is_along =
                |other: &&Vec<usize>| (0..other.len()).any(|at| hop(other, at) == [from, to]);
            let rate =
                own_rate(from, to).unwrap_or(bandwidth) * topology.wire(from, to).bonded as f64;
            rate / circles.iter().filter(is_along).count() as f64
        };
        let hops = circles
            .iter()
            .flat_map(|own| (0..circle.len().min(LARGEST_HOST)).map(|at| hop(own, at)));
        let inside_rate =
            Some(hops.map(share).fold(f64::INFINITY, f64::min) * circles.len() as f64);
        return Some(Host { gpus: endpoints, cards: 1, inside: Some(Inside::Nvlink), inside_rate });
    }
    // Only a pasted topology has names, and a generated one may have too many cables to list.
    topology.names().first()?;
    let (tiers, first) =
        (topology.tiers(), topology.cables().into_iter().find(|cable| cable.contains(&0))?);
    let rate = own_rate(first[0], first[1])?;
    let inside = if rate > FASTEST_CARD { Inside::Nvswitch } else { Inside::Pcie };
    let gpus = if endpoints <= LARGEST_HOST && !has_nodes {
        endpoints
    } else {
        tiers.first().map(|tier| tier.span).filter(|&span| span <= LARGEST_HOST)?
    };
    Some(Host { gpus, cards: topology.cards(), inside: Some(inside), inside_rate: Some(rate) })
}
