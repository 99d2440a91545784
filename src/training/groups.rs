//! The groups of GPUs that run collectives side by side, and the machine as one of them sees it.

use super::{Changes, Group, Job, Parallel};
use crate::algorithms::Setup;
use crate::base::error::{Error, Result};
use crate::base::math::common_divisor;
use crate::base::options::spelled_with;
use crate::base::words::grouped;
use crate::gpu::{GpuSpec, Inside, Machine, Transport};
use crate::topology::squarest;

/// The members of a group are `stride` apart, counted in the order of their endpoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Members {
    pub size: usize,
    pub stride: usize,
}

impl Members {
    /// The positions of each group's members, group after group.
    pub fn positions(self, ranks: usize) -> impl Iterator<Item = usize> {
        let Self { size, stride } = self;
        let firsts = (0..ranks).filter(move |position| position / stride % size == 0);
        firsts.flat_map(move |first| (0..size).map(move |member| first + member * stride))
    }
}

impl Job {
    /// The busiest groups get the nearest GPUs: first tensor parallelism, then the shards, then the replicas.
    pub(super) fn members(&self, group: Group) -> Members {
        let copies = self.ranks / self.tensor;
        let data = if self.parallel == Parallel::Hsdp { self.shard } else { copies };
        match group {
            Group::Tensor => Members { size: self.tensor, stride: 1 },
            Group::Data => Members { size: data, stride: self.tensor },
            Group::Replicas => Members { size: copies / data, stride: self.tensor * data },
        }
    }
}

/// How a machine's GPUs are housed.
#[derive(Clone, Copy, Debug)]
pub struct Nodes {
    /// The GPUs of a node, where there are nodes of several.
    pub size: Option<usize>,
    /// The same in a full node, however few of them take part.
    pub whole: Option<usize>,
    /// The endpoints under a lowest switch, where there are switches above it.
    leaf: Option<usize>,
    cards: usize,
    pub machine: Option<Machine>,
}

impl Nodes {
    pub fn of(setup: &Setup) -> Result<Self> {
        let (topology, machine) = (setup.topology()?, setup.machine()?);
        let tiers = topology.tiers();
        let leaf = tiers.first().filter(|_| tiers.len() > 1).map(|tier| tier.span);
        let is_housed = setup.network.has_nodes()
            || setup.network.graph.as_ref().is_some_and(|own| own.nodes.is_some());
        let size = machine.map(|machine| machine.per_node).or(leaf.filter(|_| is_housed));
        let cards = machine.map_or(topology.cards(), |machine| machine.cards);
        let (size, whole) = (size.filter(|&size| size > 1), leaf.filter(|_| is_housed));
        Ok(Self { size, whole, leaf, cards, machine })
    }

    /// The shard of `hsdp`: a node, or as much of one as divides the GPUs. Without nodes it is about √P.
    pub fn usual_shard(&self, ranks: usize, tensor: usize) -> usize {
        match self.size.or(self.leaf).map(|size| size.min(ranks)) {
            Some(size) => (common_divisor(size as u64, ranks as u64) as usize / tensor).max(1),
            None => squarest(ranks / tensor)[0],
        }
    }

    /// Rejects blocks of GPUs that would differ from each other.
    pub fn check_block(&self, what: &str, block: usize, ranks: usize) -> Result<()> {
        let why = match self.size.filter(|&size| size < ranks) {
            _ if !ranks.is_multiple_of(block) => msg!(
                "{0} is {1}, which does not divide {2}. Change one of them.",
                what,
                grouped(block as u64),
                plural!(ranks, "{0} GPU", "the {0} GPUs")
            ),
            Some(size) if !size.is_multiple_of(block) && !block.is_multiple_of(size) => msg!(
                "{0} is {1}, so some groups would straddle nodes of {2} GPUs. Use a number that divides {2}.",
                what,
                grouped(block as u64),
                size
            ),
            _ => return Ok(()),
        };
        Err(Error::conflict("parallel", why))
    }

    /// The keys of the machine that a group has to itself, where it shares its nodes' NICs with other groups.
    pub fn share(&self, setup: &Setup, members: Members) -> Changes {
        let is_shared = |&size: &usize| members.stride > 1 && members.stride * members.size > size;
        let Some(size) = self.size.filter(is_shared) else { return Vec::new() };
        let (per_node, groups) = (size.div_ceil(members.stride), members.stride.min(size));
        let cards = (self.cards / groups).clamp(1, 64);
        let rate = self.machine.map_or(setup.hardware.bandwidth, useful_card_rate);
        let rate = rate * self.cards as f64 / (groups * cards) as f64;
        let given = |option| setup.network.options.text(option).map(str::to_owned);
        let is_unusual = |machine: &Machine| {
            let spec = setup.gpu.map(|spec| GpuSpec { inside: Some(machine.inside), ..spec });
            machine.inside != Inside::Nvlink
                && Some(machine.inside_rate) != spec.map(|spec| spec.inside_rate())
        };
        let inside_rate =
            self.machine.filter(is_unusual).map(|machine| spelled_rate(machine.inside_rate));
        let options = [
            ("per-node", Some(per_node.to_string())),
            ("nics", Some(cards.to_string())),
            ("local-bandwidth", given("local-bandwidth").or(inside_rate)),
            ("local-latency", given("local-latency")),
        ];

        let gpu = setup.gpu.zip(self.machine).map(|(spec, machine)| GpuSpec {
            inside: spec.inside.or(Some(machine.inside).filter(|&own| own != spec.inside())),
            domain: spec.domain.filter(|_| machine.inside != Inside::Pcie).map(|_| per_node),
            ..spec
        });
        vec![
            ("topology", Some(spelled_with("cluster", &options))),
            ("bandwidth", Some(spelled_rate(rate))),
            ("gpu", gpu.map(|spec| spec.spelled())),
        ]
    }
}

/// Sockets are limited by the host, and its groups share that limit too.
fn useful_card_rate(machine: Machine) -> f64 {
    match machine.transport {
        Transport::Tcp => {
            machine.achieved().cards / Machine { card_rate: 1.0, ..machine }.achieved().cards
        }
        _ => machine.card_rate,
    }
}

/// A rate as a key has it.
pub fn spelled_rate(rate: f64) -> String {
    if rate.is_finite() { format!("{}GB/s", rate / 1e9) } else { "inf".into() }
}
