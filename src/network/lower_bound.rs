//! The time that no algorithm in which only ranks combine can beat on a network.

use super::Progress;
use super::cuts::Cut;
use super::residual::Residual;
use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::base::math::log2_up;
use crate::cost::Least;
use crate::schedule::{Collective, Goal, Schedule, Split};
use crate::topology::{Fabric, Routing};
use std::cell::Cell;
use std::rc::Rc;

/// A network with more cables is not searched.
const MOST_CABLES: u64 = 1 << 18;

thread_local! {
    static LAST: Cell<Option<Rc<Limits>>> = const { Cell::new(None) };
}

/// What a network allows a goal, at any size.
pub struct Limits {
    /// The ranks on the network, with nothing to do.
    idle: Schedule,
    pub(crate) fabric: Fabric,
    pub(super) cut: Cut,
    /// The two ends of each of the cut's arcs.
    pub(super) ends: Vec<[usize; 2]>,
    /// The most links of any rank.
    pub(super) ports: usize,
    /// The least delay from the root to the rank that is furthest away.
    pub(super) delay: f64,
}

/// Each reason why a collective takes time, in seconds. They can overlap, so the bound is the longest.
pub(super) struct Terms {
    pub transfer: f64,
    pub startups: f64,
    pub distance: f64,
    pub combining: f64,
    pub late: f64,
}

impl Limits {
    /// Searches a setup's network. `first_group` is that of an allreduce between two groups.
    pub fn of(setup: &Setup, first_group: Option<usize>, progress: Progress) -> Result<Self> {
        Self::search(setup, idle_on_network(setup, first_group)?, progress)
    }

    /// The same, without a search if the last one was of the same goal and network.
    pub(super) fn kept(
        setup: &Setup,
        first_group: Option<usize>,
        progress: Progress,
    ) -> Result<Rc<Self>> {
        let (idle, fabric) = idle_on_network(setup, first_group)?;
        let identity = fabric.identity();
        let is_same = |last: &Rc<Self>| {
            last.idle.goal == idle.goal && identity.is_some() && last.fabric.identity() == identity
        };
        let limits = match LAST.take().filter(is_same) {
            Some(last) => last,
            None => Rc::new(Self::search(setup, (idle, fabric), progress)?),
        };
        LAST.set(Some(limits.clone()));
        Ok(limits)
    }

    fn search(
        setup: &Setup,
        (idle, fabric): (Schedule, Fabric),
        progress: Progress,
    ) -> Result<Self> {
        let Goal { ranks, collective, first_group, .. } = idle.goal;
        let (mut cut, mut ends, mut ports, mut delay) = (Cut::default(), Vec::new(), 0, 0.0);
        let (seats, cables) = (&fabric.seats[..], fabric.topology.facts().links);
        let root = &seats[setup.root..=setup.root];
        // The times that each element passes between groups, who has data, who needs it, and which way it goes.
        let (trips, sources, sinks, turns) = match collective {
            Collective::Allreduce => {
                (if first_group.is_none() { 2.0 } else { 0.0 }, root, seats, 0..2)
            }
            Collective::Broadcast => (1.0, root, seats, 0..1),
            Collective::Reduce => (1.0, root, seats, 1..2),
            Collective::Allgather => (1.0, seats, seats, 0..1),
            Collective::ReduceScatter => (1.0, seats, seats, 1..2),
            Collective::Gather => (0.0, seats, root, 0..1),
            Collective::Scatter => (0.0, seats, root, 1..2),
            Collective::Alltoall => (1.0, seats, seats, 0..2),
        };
        if cables > MOST_CABLES {
            ports = fabric.vertices();
            // So many cables between endpoints alone are all alike.
            if fabric.is_endpoint(ports - 1) && fabric.achieved.is_none() {
                cut.vectors = trips * (ranks - 1) as f64;
                cut.rate = 2.0 * cables as f64 * setup.hardware.bandwidth;
            }
        } else if ranks > 1 {
            let mut graph = Residual::of(&fabric, progress)?;
            let is_lopsided = !fabric.slow.is_empty();
            for turn in 0..1 + usize::from(is_lopsided) {
                graph.turn = turn;
                if trips > 0.0 {
                    cut.of_partition(&mut graph, seats, trips)?;
                }
            }
            // Two groups are a plain cut, which says as much with half the links.
            if cut.groups.len() == 2 {
                (cut, graph.pace) = (Cut::default(), 0.0);
            }
            // Where links are alike both ways, no such cut is tighter for an allreduce than the groups are.
            let is_needed = is_lopsided || trips < 2.0 || cut.groups.is_empty();
            for turn in turns.filter(|_| is_needed) {
                graph.turn = turn;
                cut.of_spread(&mut graph, seats, sources, sinks)?;
            }
            ends.extend(cut.arcs.iter().map(|&at| [graph.arcs[at ^ 1].to, graph.arcs[at].to]));
            let delays = graph.delays(root[0]);
            for &seat in seats {
                ports = ports.max(graph.leaving[seat].len());
                delay = delays[seat].max(delay);
            }
        }
        // A GPU's hop takes a time that depends on the protocol.
        let delay = if fabric.achieved.is_some() || first_group.is_some() { 0.0 } else { delay };
        Ok(Self { idle, fabric, cut, ends, ports, delay })
    }

    /// The bytes of the vector. Where it is in blocks, each counts as the shortest.
    pub(super) fn bytes(&self, setup: &Setup) -> f64 {
        let spare = setup.elements % self.idle.goal.blocks() as u64;
        ((setup.elements - spare) * setup.dtype.bytes() as u64) as f64
    }

    /// The messages that must follow each other: with d links, the ranks that have heard of an input grow d + 1 times in each α.
    pub(super) fn rounds(&self, setup: &Setup) -> usize {
        let doublings = Least::of(setup, &self.idle).startups;
        match self.fabric.achieved {
            // A GPU starts many messages at once.
            Some(_) => doublings.min(1),
            None => doublings.div_ceil(log2_up(self.ports + 1).max(1)),
        }
    }

    pub(super) fn terms(&self, setup: &Setup) -> Terms {
        let (hardware, bytes) = (setup.hardware, self.bytes(setup));
        let late = setup.network.impairments.late.iter().map(|&(_, delay)| delay);
        Terms {
            transfer: bytes * self.cut.pace(),
            startups: self.rounds(setup) as f64 * hardware.alpha,
            distance: if bytes > 0.0 && self.delay > 0.0 {
                hardware.alpha + self.delay
            } else {
                0.0
            },
            combining: Least::of(setup, &self.idle).combined * hardware.gamma,
            late: late.fold(0.0, f64::max),
        }
    }

    /// The least time that the cut's links take if the vector is in equal `parts`, and each crosses on one link.
    pub(crate) fn in_parts(&self, setup: &Setup, parts: usize) -> f64 {
        let links = self.ends.iter().flat_map(|&[from, to]| self.fabric.links(from, to));
        let rates: Vec<_> = links.map(|link| self.fabric.speed(link).0).collect();
        let (least, part) = (self.terms(setup).transfer, setup.bytes() as f64 / parts as f64);
        // A sprayed message crosses on many, and other things than links may set the bound.
        if rates.is_empty()
            || setup.network.routing == Routing::Sprayed
            || least < self.seconds(setup)
        {
            return self.seconds(setup);
        }
        let needed = (self.cut.vectors * parts as f64 - 1e-6).ceil();
        let (mut short, mut enough) = (least, least * (1.0 + (rates.len() + 1) as f64 / needed));
        for _ in 0..30 {
            let middle = short.midpoint(enough);
            let carried: f64 = rates.iter().map(|rate| (middle * rate / part).floor()).sum();
            *(if carried >= needed { &mut enough } else { &mut short }) = middle;
        }
        enough
    }

    /// The seconds for each byte on the cut's average link.
    pub(crate) fn pace_of_a_link(&self) -> f64 {
        self.ends.iter().map(|&[from, to]| self.fabric.links(from, to).count()).sum::<usize>()
            as f64
            / self.cut.rate
    }

    /// When the last rank starts.
    pub(crate) fn last_start(&self, setup: &Setup) -> f64 {
        self.terms(setup).late + self.fabric.achieved.map_or(0.0, |achieved| achieved.start)
    }

    /// The bound at a setup's size.
    pub fn seconds(&self, setup: &Setup) -> f64 {
        let Terms { transfer, startups, distance, combining, late } = self.terms(setup);
        transfer.max(startups).max(distance).max(combining).max(late)
    }
}

/// A setup's ranks with nothing to do, and their network.
fn idle_on_network(setup: &Setup, first_group: Option<usize>) -> Result<(Schedule, Fabric)> {
    let (ranks, collective) = (setup.ranks, setup.collective);
    let mut idle = Schedule::new(ranks, Split::WHOLE, Vec::new());
    idle.goal = Goal { collective, ranks, root: setup.root, first_group };
    let mut fabric = setup.usual_fabric(&idle).or_else(|error| {
        // A link that is slow or cut may be one that the network only has for the algorithm's servers.
        idle.helpers = Plan::of(setup).map_err(|_| error)?.schedule.servers();
        setup.usual_fabric(&idle)
    })?;
    idle.helpers = 0;
    fabric.seats.truncate(ranks);
    Ok((idle, fabric))
}
