//! What NCCL would run on a machine, as a schedule. The prediction makes the choice.

mod links;
mod nodes;
mod nvls;
mod stream;
mod trees;

use super::halves::HALVES;
use super::parallel_rings::Circuits;
use super::pipeline::SEGMENTS;
use super::ring::MOST_CHANNELS;
use super::{Algorithm, Plan, Setup, log2_up};
use crate::base::error::Result;
use crate::base::msg::{Msg, StaticMsg};
use crate::base::options::Setting;
use crate::gpu::{Algo, Candidate, GpuSpec, Machine, Transport};
use crate::schedule::Collective;
pub(super) use links::achieved_links;
use nodes::Nodes;
use stream::Streams;

const ALGO: Setting = Setting::new(
    "algo",
    static_msg!("NCCL's choice"),
    description!("The algorithm to insist on, as NCCL_ALGO does"),
)
.one_of(&Algo::NAMES);

/// What NCCL would run.
pub static NCCL: Algorithm = Algorithm {
    name: "nccl",
    title: static_msg!("NCCL's choice"),
    family: static_msg!("Libraries"),
    idea: description!(
        "NCCL picks rings, trees or sums in the NVSwitch (NVLS) from the machine and the size, and spreads \
         them over all the NICs. This runs what it would likely pick."
    ),
    users: description!("PyTorch, JAX and most other training on GPUs"),
    source: description!("NCCL, src/graph/tuning.cc, connect.cc and src/device/all_reduce.h"),
    collectives: HALVES,
    options: &[
        ALGO,
        Setting::new(
            SEGMENTS.name,
            static_msg!("as NCCL's"),
            description!("The number of pieces in the pipeline of a tree or of NVLS"),
        ),
    ],
    aliases: &[StaticMsg::verbatim("NVLS"), StaticMsg::verbatim("NVLSTree")],
    plan,
    ..Algorithm::PLAIN
};

/// The cards of trees could carry this much more than they must.
const SPARE: f64 = 1.1;
/// More segments take longer to simulate, and would save less than a tenth of the time.
const MOST_SEGMENTS_PER_LEVEL: usize = 8;
/// The most that can be asked for. Every tree has as many, even where they are empty.
const MOST_SEGMENTS: usize = 4096;
/// Enough to show that rings run side by side, or that segments follow each other.
const FEW: usize = 2;

/// NCCL's choice for a setup whose algorithm it is.
struct Choice {
    /// The machine, which is assumed where the setup names no GPU.
    machine: Machine,
    /// The algorithm, the protocol and their pace.
    candidate: Candidate,
    nodes: Nodes,
    bytes: f64,
}

/// The `NCCL_ALGO` that a setup gives.
pub fn forced_algo(setup: &Setup) -> Option<Algo> {
    setup
        .options
        .text(ALGO.name)
        .filter(|_| setup.algorithm.name == NCCL.name)
        .and_then(Algo::named)
}

/// The cards that share a node's rate. With sockets it is the hosts that limit it, so the most channels can have it all.
fn usable_cards(machine: &Machine) -> usize {
    match machine.transport {
        Transport::Tcp => machine.cards.min(MOST_CHANNELS),
        _ => machine.cards,
    }
}

impl Choice {
    fn of(setup: &Setup) -> Result<Self> {
        let forced = forced_algo(setup);
        let machine = match setup.machine()? {
            Some(machine) => machine,
            None => {
                let name = if forced == Some(Algo::Nvls) { "h100" } else { "a100" };
                let spec = GpuSpec::parse(name, Transport::Infiniband)?;
                Machine::of(&spec, &setup.network, setup.ranks, setup.hardware.bandwidth)?
            }
        };
        let nodes = Nodes::of(setup, &machine)?;
        let bytes = setup.bytes() as f64;
        let choose = |forced| machine.choose(setup.collective, bytes, forced);
        let mut candidate = choose(if setup.ranks == 1 { Some(Algo::Ring) } else { forced });
        if matches!(candidate.algo, Algo::Nvls | Algo::NvlsTree) && !nodes.have_switches {
            candidate = choose(Some(Algo::Ring));
        }
        Ok(Self { machine, candidate, nodes, bytes })
    }

    /// The cards of a node that carry a channel each. Like NCCL, it adds none that the links inside could not feed.
    fn cards(&self) -> usize {
        let (cards, Candidate { algo, pace, transfer, .. }) =
            (usable_cards(&self.machine), self.candidate);
        // In trees, the busiest node sends the vector twice, or once if there are only two.
        let needed = match (algo, self.nodes.count()) {
            (_, 1) => return 1,
            (Algo::Ring, _) if self.nodes.widest() == 1 => return cards,
            (Algo::Ring, _) => pace.inside,
            (_, 2) => SPARE * self.bytes / transfer,
            _ => SPARE * 2.0 * self.bytes / transfer,
        };
        let enough = ((needed / pace.cards * cards as f64).ceil() as usize).clamp(1, cards);
        // Each GPU owns as many slices.
        let multiple = if algo == Algo::NvlsTree { self.nodes.widest() } else { 1 };
        enough.next_multiple_of(multiple).min(cards)
    }

    /// The segments of each of some `trees`, where crossing a node takes as long as sending so many `vectors`
    /// inside it. They are as large as NCCL's must be, given how long its pipeline takes to fill.
    fn segments(&self, setup: &Setup, streams: Streams, vectors: f64, few: usize) -> Result<usize> {
        if let Some(given) = setup.options.whole(SEGMENTS.name, 1..=MOST_SEGMENTS)? {
            return Ok(given);
        }
        let Candidate { filling, transfer, pace, .. } = self.candidate;
        let cards = pace.cards * self.cards() as f64 / usable_cards(&self.machine) as f64;
        // Up and down again. Each tree has half of the vector, and between more than two nodes they meet.
        let levels = log2_up(self.nodes.count()) as f64;
        let way =
            2.0 * vectors / pace.inside + if levels > 1.0 { 1.5 * levels } else { levels } / cards;
        let to_fill = way * self.bytes - transfer;
        // A tree that is too shallow to take that long loses the time in its segments' hops.
        let likely = if to_fill < filling / 3.0 {
            (filling / pace.mean_hop).min(32.0)
        } else {
            to_fill / filling
        };
        let most = MOST_SEGMENTS_PER_LEVEL * streams.height.max(4);
        let (likely, most) =
            (likely.round() as u64, if setup.has_few_segments { few } else { most });
        Ok(likely.min(most as u64).min(setup.elements / streams.count as u64).max(1) as usize)
    }

    fn notes(&self, setup: &Setup) -> Vec<Msg> {
        let Candidate { algo, protocol, .. } = self.candidate;
        let what = match algo {
            Algo::Ring => msg!("rings that visit a whole node before they leave it"),
            Algo::Tree => msg!("a chain inside each node, and two trees between nodes"),
            Algo::Nvls => msg!("the NVSwitch sums, and each GPU owns a slice"),
            Algo::NvlsTree => msg!("each node's NVSwitch sums, and trees join the nodes"),
        };
        let is_refused = forced_algo(setup).is_some_and(|asked| asked != Algo::Ring)
            && algo == Algo::Ring
            && setup.ranks > 1;
        let why = match setup.collective == Collective::Allreduce {
            true => msg!("NVLS needs three or more GPUs on an NVSwitch, from the H100 on."),
            false => msg!("Only an allreduce has trees and NVLS here."),
        };
        let assumed = msg!("No gpu is named, so this choice is for {0}s.", self.machine.gpu.title);
        let chosen = match self.nodes.count() > 1 && self.nodes.widest() > 1 || algo == Algo::Nvls {
            true => {
                msg!("NCCL likely runs {0} here ({1}): {2}.", algo.title(), protocol.as_ref(), what)
            }
            false => msg!("NCCL likely runs {0} here ({1}).", algo.title(), protocol.as_ref()),
        };
        [is_refused.then_some(why), Some(chosen), setup.gpu.is_none().then_some(assumed)]
            .into_iter()
            .flatten()
            .collect()
    }
}

fn plan(setup: &Setup) -> Result<Plan> {
    let choice = Choice::of(setup)?;
    let channels = |circuits: &Circuits, few| {
        let most = if setup.has_few_segments { few } else { MOST_CHANNELS };
        circuits.circles().max(choice.cards()).min(most)
    };
    let plan = match choice.candidate.algo {
        Algo::Ring => {
            let circuits = Circuits::of(setup)?;
            circuits.rings(&NCCL, setup, channels(&circuits, FEW))?
        }
        Algo::Tree => {
            let circuits = Circuits::of(setup)?;
            trees::plan(setup, &choice, &circuits, channels(&circuits, 1))?
        }
        Algo::Nvls | Algo::NvlsTree => nvls::plan(setup, &choice)?,
    };
    Ok(Plan { notes: choice.notes(setup), ..plan })
}
