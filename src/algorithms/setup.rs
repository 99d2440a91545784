//! What an algorithm plans from, and what the models of time read.

use super::{Algorithm, Library, SYNTHESIZED, Synthesized, ring};
use crate::base::Hardware;
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::base::options::Options;
use crate::data::{Dtype, Op, Shape};
use crate::gpu::{GpuSpec, Machine};
use crate::schedule::{Collective, ExplicitSchedule, Schedule};
use crate::topology::{Fabric, NetworkSpec, Topology};
use std::ops::Deref;
use std::sync::Arc;

/// What the ranks are to do, and on how much data.
#[derive(Clone, Debug)]
pub struct Workload {
    /// What the ranks do together.
    pub collective: Collective,
    /// The number of ranks.
    pub ranks: usize,
    /// The node id of each rank.
    pub ids: Option<Arc<[String]>>,
    /// The root of a rooted algorithm.
    pub root: usize,
    /// Elements per rank that are run, unless that is left to the default.
    pub count: Option<u64>,
    /// The shape of the tensor that is run.
    pub shape: Option<Shape>,
    /// Elements per rank that are costed. Choices that depend on size follow this.
    pub elements: u64,
    /// The type of an element.
    pub dtype: Dtype,
    /// How elements are combined.
    pub op: Op,
}

impl Workload {
    /// The size per rank that is costed.
    pub fn bytes(&self) -> u64 {
        self.elements * self.dtype.bytes() as u64
    }
}

/// An algorithm, its workload and the machine. The workload's fields can be read from it, as in `setup.ranks`.
#[derive(Clone, Debug)]
pub struct Setup {
    /// What is to be done.
    pub workload: Workload,
    /// The network that it is done on.
    pub network: NetworkSpec,
    /// What a message and a combination cost.
    pub hardware: Hardware,
    /// The GPUs that the ranks are, if they are named.
    pub gpu: Option<GpuSpec>,
    /// The algorithm asked for; a fallback may run instead.
    pub algorithm: &'static Algorithm,
    /// The algorithm's options.
    pub options: Options,
    /// Whether a pipeline whose segments are left open gets few enough to follow by eye, rather than the fastest number.
    pub has_few_segments: bool,
    /// The MPI library to follow.
    pub library: Option<Library>,
    /// The largest send that ends without its receive, if there is a limit.
    pub buffered: Option<u64>,
    /// A user's own schedule, for each number of ranks that it is known for.
    pub schedules: Arc<[Arc<ExplicitSchedule>]>,
    /// What was synthesized for this network and size, if that was asked for.
    pub synthesized: Option<Arc<Synthesized>>,
    /// What was guessed in reading the user's files and inputs.
    pub notes: Vec<Msg>,
}

impl Deref for Setup {
    type Target = Workload;

    fn deref(&self) -> &Workload {
        &self.workload
    }
}

impl Setup {
    /// The topology, built for the ranks.
    pub fn topology(&self) -> Result<Box<dyn Topology>> {
        self.topology_with(0)
    }

    /// The same with room for some servers. The hosts of an NVLink domain make one node.
    fn topology_with(&self, servers: usize) -> Result<Box<dyn Topology>> {
        let topology = self.network.build(self.ranks, servers)?;
        let has_domain = self.gpu.is_some_and(|gpu| gpu.domain.is_some());
        let machine = if has_domain { self.machine()? } else { None };
        Ok(machine.and_then(|machine| topology.joined(machine.hosts_per_node)).unwrap_or(topology))
    }

    /// The GPU machine that it describes, if it names the GPUs.
    pub fn machine(&self) -> Result<Option<Machine>> {
        let of = |spec| Machine::of(spec, &self.network, self.ranks, self.hardware.bandwidth);
        self.gpu.as_ref().map(of).transpose()
    }

    /// The network with a schedule's participants placed on it.
    pub fn fabric(&self, schedule: &Schedule) -> Result<Fabric> {
        let topology = self.topology_with(schedule.servers())?;
        let mut fabric = Fabric::of(&self.network, topology, self.hardware.bandwidth, schedule)?;
        fabric.achieved =
            super::nccl::achieved_links(self.stand_in()?.as_ref().unwrap_or(self), schedule)?;
        Ok(fabric)
    }

    /// The same as every algorithm but `nccl` finds it, since that has the pace of its protocol.
    pub fn usual_fabric(&self, schedule: &Schedule) -> Result<Fabric> {
        self.with_algorithm(&ring::RING, Options::default()).fabric(schedule)
    }

    /// Whether the algorithm that is asked for is `synthesized`.
    pub fn is_synthesized(&self) -> bool {
        self.algorithm.name == SYNTHESIZED.name
    }

    /// The same with another algorithm.
    #[must_use]
    pub fn with_algorithm(&self, algorithm: &'static Algorithm, options: Options) -> Self {
        Self { algorithm, options, ..self.clone() }
    }

    /// The algorithm as a scenario writes it.
    pub fn spelled(&self) -> String {
        self.options.spelled(self.algorithm.name)
    }
}
