use super::Setup;
use super::halves;
use super::library::{Counterpart, Library};
use super::{Algorithm, Formula, P, Plan, all_but_one, chain, recursive_doubling, tree};
use crate::base::error::Result;
use crate::base::msg::{Msg, StaticMsg};
use crate::base::options::Setting;
use crate::schedule::Collective::{
    self, Allgather, Allreduce, Broadcast, Gather, Reduce, ReduceScatter, Scatter,
};
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

letters!(C, K);

pub static RING: Algorithm = Algorithm {
    name: "ring",
    title: static_msg!("Ring"),
    family: static_msg!("Rings"),
    idea: description!(
        "The vector is cut into one chunk per rank, and each chunk travels once around the ring \
         collecting contributions, then once more to hand out the result. Every link is busy all the time \
         and no rank sends more than twice its vector, but it takes 2(P−1) steps."
    ),
    aliases: &[
        static_msg!("chunked ring"),
        static_msg!("bucket"),
        static_msg!("reduce-scatter and allgather"),
    ],
    users: description!("NCCL, Gloo, Open MPI, MPICH"),
    source: description!("Open MPI, coll_base_allreduce.c; Gloo, docs/algorithms.md"),
    collectives: &[Allreduce, ReduceScatter, Allgather, Reduce, Broadcast, Gather, Scatter],
    counterparts: &[
        Counterpart::exact(Library::OpenMpi, "ring"),
        Counterpart::exact(Library::Mpich, "tsp_ring"),
    ],
    options: &[
        Setting::new(
            "segment",
            static_msg!("none"),
            description!("The size of the pieces that each chunk is reduced in, such as 64B"),
        ),
        Setting::new(
            "channels",
            StaticMsg::verbatim("1"),
            description!(
                "Rings side by side, each with its own slice of the vector and its own NIC"
            ),
        ),
        Setting::new(
            "direction",
            StaticMsg::verbatim("up"),
            description!("Whether rank r sends to r+1 or to r−1"),
        )
        .one_of(&["up", "down"]),
        Setting::new(
            "owner",
            StaticMsg::verbatim("next"),
            description!("Whether a rank finishes the next rank's chunk or its own"),
        )
        .one_of(&["next", "own"]),
    ],
    plan,
    ..Algorithm::PLAIN
};

pub const MOST_CHANNELS: usize = 64;

fn plan(setup: &Setup) -> Result<Plan> {
    let (ranks, options) = (setup.ranks, &setup.options);
    let channels = options.whole("channels", 1..=MOST_CHANNELS)?.unwrap_or(1);
    let segments = segments(setup, setup.elements / channels as u64)?;
    if setup.collective.is_rooted() {
        return chain::along_ring(&RING, setup);
    }
    let library = setup.library.filter(|_| setup.collective == Allreduce);
    if library == Some(Library::OpenMpi) && setup.elements < ranks as u64 {
        let why = msg!(
            "With fewer elements than ranks, Open MPI silently runs recursive doubling instead of the ring."
        );
        return Plan::instead(setup, &recursive_doubling::RECURSIVE_DOUBLING, why);
    }
    // A library sees a flat buffer, and the other collectives' blocks are parts of the flat array.
    let tensor =
        setup.shape.as_ref().filter(|_| library.is_none() && setup.collective == Allreduce);
    let cut_axis = tensor.map(|shape| shape.longest_axis());
    if let Some(length) = tensor
        .zip(cut_axis)
        .map(|(shape, axis)| shape.0[axis])
        .filter(|&length| length < ranks as u64)
    {
        let why = msg!(
            "The tensor's longest axis has length {0}, too short to cut among {1} ranks, so the binary tree runs instead of the ring.",
            length,
            ranks
        );
        return Plan::instead(setup, &tree::TREE, why);
    }
    let is_mpich = library == Some(Library::Mpich);
    let owns_own = setup.collective != Allreduce
        || options.text("owner").map_or(is_mpich, |owner| owner == "own");
    let is_down = options.text("direction") == Some("down");
    let rings = Rings { ranks, collective: setup.collective, channels, segments, owns_own };
    let chunks = if is_mpich { Split::RoundedUp(ranks) } else { Split::Even(ranks) };
    let mut plan = rings.plan(&RING, setup, chunks, |_| is_down)?;
    if channels > 1 {
        plan.schedule.edit_phases(|channel, phase| phase.on_card(channel));
    }
    plan.schedule.sends_empty = is_mpich && setup.elements > 0;
    Ok(Plan { cut_axis, ..plan })
}

/// Open MPI's rule for the number of segments in each chunk.
fn segments(setup: &Setup, elements: u64) -> Result<usize> {
    let (size, ranks) = (setup.dtype.bytes() as u64, setup.ranks as u64);
    let Some(bytes) = setup.options.bytes("segment")?.filter(|&bytes| bytes >= size) else {
        return Ok(1);
    };
    let lap = (bytes / size + u64::from(bytes % size > size / 2)).saturating_mul(ranks);
    let (whole, rest) = (elements / lap, elements % lap);
    let segments = whole + u64::from(whole > 0 && rest >= ranks && rest > lap / 2);
    Ok(segments.clamp(1, u64::from(u32::MAX)) as usize)
}

/// Rings that run side by side, each in a lane.
#[derive(Clone, Copy)]
pub struct Rings {
    pub ranks: usize,
    pub collective: Collective,
    pub channels: usize,
    pub segments: usize,
    /// Whether a rank finishes its own chunk, rather than that of the rank it sends to.
    pub owns_own: bool,
}

impl Rings {
    pub fn plan(
        self,
        algorithm: &'static Algorithm,
        setup: &Setup,
        chunks: Split,
        is_down: impl Fn(usize) -> bool,
    ) -> Result<Plan> {
        let (channels, segments) = (Split::Even(self.channels), Split::Even(self.segments));
        let split = Split::nested(match self.collective {
            Allreduce => [channels, chunks, segments],
            _ => [chunks, channels, segments],
        })?;
        let lane = |channel| {
            let down = is_down(channel);
            halves::needed(
                self.collective,
                [self.reduce_scatter(channel, down), self.allgather(channel, down)],
            )
        };
        let schedule = Schedule {
            lanes: (0..self.channels).map(lane).collect(),
            ..Schedule::new(self.ranks, split, vec![])
        };
        Ok(Plan::new(algorithm, schedule, self.formula(setup.hardware.gamma > 0.0)))
    }

    fn formula(self, combining_costs: bool) -> Formula {
        let mut formula = halves::formula(self.collective, P - 1);
        if self.channels > 1 || self.segments > 1 {
            formula.factors[0] = match self.collective {
                Allreduce => C * (K + 1) * (P - 1),
                ReduceScatter => C * K * (P - 1),
                _ => C * (P - 1),
            };
            formula = formula
                .with(C, self.channels, msg!("the channels, which share one port"))
                .with(K, self.segments, msg!("the segments of a chunk"));
        }
        // One channel can combine while another sends.
        formula.bound_if(self.channels > 1 && combining_costs)
    }

    /// The rank `hops` along the ring from `rank`, for up to one lap. It is worth sparing the division.
    #[inline(always)]
    fn along(self, rank: usize, hops: usize, is_down: bool) -> usize {
        let there = rank + if is_down { self.ranks - hops } else { hops };
        if there < self.ranks { there } else { there - self.ranks }
    }

    /// Laps in which a rank first sends the chunk `first` hops on, and then whatever it last received.
    fn laps(
        self,
        name: Msg,
        (channel, is_down): (usize, bool),
        first: usize,
        laps: usize,
        merge: Merge,
    ) -> Phase {
        let (ranks, hops, pieces) = (self.ranks, self.ranks - 1, self.segments / laps);
        let messages = (ranks * laps) as u64 * hops as u64;
        Phase::new(name, laps * hops, messages, move |rank, tick, step| {
            let (lap, hop) = if laps == 1 { (0, tick) } else { (tick / hops, tick % hops) };
            let sent = self.along(self.along(rank, first, is_down), hop, !is_down);
            let (start, stride) = match self.collective {
                Allreduce => (channel * ranks * self.segments + lap, self.segments),
                _ => (channel * self.segments + lap, self.channels * self.segments),
            };
            let [sent, received] =
                [start + sent * stride, start + self.along(sent, 1, !is_down) * stride];
            step.send(self.along(rank, 1, is_down), Span::chunks(sent..sent + pieces));
            step.receive(
                self.along(rank, 1, !is_down),
                Span::chunks(received..received + pieces),
                merge,
            );
        })
        .steady()
    }

    pub fn reduce_scatter(self, channel: usize, is_down: bool) -> Phase {
        let (ranks, share) = (self.ranks, all_but_one(self.ranks) / self.channels as f64);
        let first = if self.owns_own { ranks - 1 } else { 0 };
        let caption = move |tick: usize| {
            let (lap, hop) = (tick / (ranks - 1), tick % (ranks - 1));
            let piece =
                if self.segments > 1 { msg!("segment {0} of ", lap + 1) } else { Msg::empty() };
            let which = if hop == 0 {
                msg!("one of its chunks")
            } else {
                msg!("the chunk it just added to")
            };
            match hop + 2 {
                held if held == ranks => msg!(
                    "{0}each rank passes on {1}{2}, and the next rank completes it.",
                    self.scope(),
                    piece,
                    which
                ),
                held => msg!(
                    "{0}each rank passes on {1}{2}, which then holds {3} of the {4} contributions.",
                    self.scope(),
                    piece,
                    which,
                    held,
                    ranks
                ),
            }
        };
        self.laps(msg!("reduce-scatter"), (channel, is_down), first, self.segments, Merge::Prepend)
            .costing(self.segments * (ranks - 1), share, share)
            .captioned(caption)
    }

    pub fn allgather(self, channel: usize, is_down: bool) -> Phase {
        let ranks = self.ranks;
        let caption = move |tick| {
            let which = if tick == 0 {
                msg!("its finished chunk")
            } else {
                msg!("the finished chunk it just received")
            };
            msg!(
                "{0}each rank passes on {1}, and then has {2} of the {3} finished chunks.",
                self.scope(),
                which,
                tick + 2,
                ranks
            )
        };
        self.laps(
            msg!("allgather"),
            (channel, is_down),
            usize::from(!self.owns_own),
            1,
            Merge::Overwrite,
        )
        .costing(ranks - 1, all_but_one(ranks) / self.channels as f64, 0.0)
        .captioned(caption)
    }

    fn scope(self) -> Msg {
        if self.channels > 1 { msg!("on every ring, ") } else { Msg::empty() }
    }
}
