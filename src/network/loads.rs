//! What crossed each link, and which link or rank is to blame.

use super::driver::Driver;
use super::fluid::{Fluid, Pipe};
use super::routes::Routes;
use crate::base::msg::Msg;
use crate::base::words::{grouped, rate};
use crate::topology::{Fabric, Link};
use serde::Serialize;

/// The most links that are listed for a picture; of more, the least loaded are left out.
const MOST_LISTED: usize = 1 << 16;
/// A cause that takes this share of the time is named before a larger one that is only to be expected.
const NOTABLE: f64 = 0.15;

/// Where no link is busy for this share of the time, they take turns and none is to blame.
const MOSTLY_IDLE: f64 = 0.4;

/// One link's part in a simulation.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LinkLoad {
    /// Its name, as `slow` and `cut` take it.
    pub name: String,
    /// The bytes that crossed it.
    pub bytes: f64,
    /// The share of the whole time that they fill it for.
    pub busy: f64,
    /// The most messages on it at once.
    pub flows: u32,
}

/// Links in columns, for a picture.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Loads {
    /// The vertex that each leaves.
    pub from: Vec<u32>,
    /// The vertex that each reaches.
    pub to: Vec<u32>,
    /// Which card each is, or −1 where there is only one.
    pub card: Vec<i32>,
    /// The share of the time that each is full for.
    pub busy: Vec<f32>,
    /// The most messages on each at once, negated where sharing it costs no time.
    pub flows: Vec<i32>,
}

impl Loads {
    pub(super) fn of(
        (fabric, routes): (&Fabric, &Routes),
        fluid: &Fluid,
        seconds: f64,
        has_contention: bool,
    ) -> Self {
        let mut loads = Self::default();
        let mut least = 0.0;
        let is_above = |at: u32, least| busy(&fluid.pipes[at as usize], seconds) > least;
        while fluid.used.iter().filter(|&&at| is_above(at, least)).count() > MOST_LISTED {
            least += 1.0 / 16.0;
        }
        for &at in fluid.used.iter().filter(|&&at| is_above(at, least)) {
            let (pipe, link) = (&fluid.pipes[at as usize], &routes.links[at as usize].0);
            let wire = fabric.topology.wire(link.from, link.to);
            let is_contended =
                has_contention && pipe.delay > 0.0 && pipe.most_flows as usize > wire.bonded;
            loads.from.push(link.from as u32);
            loads.to.push(link.to as u32);
            loads.card.push(fabric.card_of(*link));
            loads.busy.push(busy(pipe, seconds) as f32);
            loads.flows.push(pipe.most_flows as i32 * if is_contended { 1 } else { -1 });
        }
        loads
    }
}

fn busy(pipe: &Pipe, seconds: f64) -> f64 {
    if pipe.bytes > 0.0 && seconds > 0.0 {
        (pipe.bytes / pipe.capacity / seconds).min(1.0)
    } else {
        0.0
    }
}

impl Driver<'_> {
    /// The link with the most of a measure.
    fn foremost(&self, measure: &dyn Fn(&Pipe) -> f64) -> Option<usize> {
        let pipes = &self.fluid.pipes;
        (self.fluid.used.iter().map(|&at| at as usize))
            .filter(|&at| measure(&pipes[at]) > 0.0)
            .max_by_key(|&at| measure(&pipes[at]).to_bits())
    }

    /// The first of the links that are as busy, as shared and as slow as one, and how many others there are.
    fn alike(&self, link: usize) -> (usize, u64) {
        let (pipes, own) = (&self.fluid.pipes, &self.fluid.pipes[link]);
        let is_alike = |&at: &usize| {
            (pipes[at].most_flows, pipes[at].capacity) == (own.most_flows, own.capacity)
                && (pipes[at].bytes - own.bytes).abs() <= 1e-3 * own.bytes
        };
        let all = (0..pipes.len()).filter(is_alike);
        (
            all.clone().min_by_key(|&at| self.routes.links[at].0.key()).unwrap_or(link),
            all.count() as u64 - 1,
        )
    }

    fn fullest(&self) -> Option<usize> {
        self.foremost(&|pipe| busy(pipe, self.fluid.now))
    }

    fn load(&self, at: usize) -> LinkLoad {
        let pipe = &self.fluid.pipes[at];
        let name = self.fabric.link_name(self.routes.links[at].0);
        LinkLoad {
            name,
            bytes: pipe.bytes,
            busy: busy(pipe, self.fluid.now),
            flows: pipe.most_flows,
        }
    }

    pub fn loads(&self) -> Loads {
        Loads::of((&self.fabric, &self.routes), &self.fluid, self.fluid.now, self.has_contention())
    }

    pub fn busiest(&self) -> Option<LinkLoad> {
        self.fullest().map(|at| self.load(self.alike(at).0))
    }

    /// The name of the link at which sharing costs most time.
    pub fn most_contended(&self) -> Option<String> {
        self.foremost(&|pipe| pipe.delay).map(|at| self.load(self.alike(at).0).name)
    }

    /// Whether sharing adds enough to the time to be worth pointing out.
    pub fn has_contention(&self) -> bool {
        !self.shares_on_purpose && self.critical.parts.contention > 0.01 * self.fluid.now
    }

    /// One sentence that names the bottleneck, and its link if it is one.
    pub fn bottleneck(&self) -> (Msg, Option<LinkLoad>) {
        let (parts, seconds) = (self.critical.parts, self.fluid.now);
        let (on_links, elsewhere) =
            (parts.transfer + parts.contention, parts.startup.max(parts.combining));
        let (slowed, on_slowed) =
            (self.critical.slowed.0 as usize, f64::from(self.critical.slowed.1));
        let is_contended = !self.shares_on_purpose && parts.contention > NOTABLE * on_links;
        let link = if is_contended { self.foremost(&|pipe| pipe.delay) } else { self.fullest() };
        let (subject, what, part) = match link {
            _ if seconds == 0.0 => {
                return (msg!("Nothing takes any time, so there is no bottleneck."), None);
            }
            _ if parts.late >= on_slowed.max(parts.contention).max(NOTABLE * seconds) => {
                (msg!("Rank {0}", self.critical.origin), msg!("its late start takes"), parts.late)
            }
            _ if on_slowed >= NOTABLE * seconds => return self.blame(slowed, is_contended),
            Some(at)
                if on_links >= elsewhere && (is_contended || self.load(at).busy >= MOSTLY_IDLE) =>
            {
                return self.blame(at, is_contended);
            }
            Some(_) if on_links >= elsewhere => {
                (msg!("The links' rate"), msg!("transfer, one link after another, takes"), on_links)
            }
            _ if parts.combining > parts.startup => {
                (msg!("Combining"), msg!("it takes"), parts.combining)
            }
            _ => (msg!("Start-up"), msg!("α and the links' delays take"), parts.startup),
        };
        (
            msg!(
                "{0} is the bottleneck: {1} {2} of the time.",
                subject,
                what,
                percent(part / seconds)
            ),
            None,
        )
    }

    fn blame(&self, link: usize, is_contended: bool) -> (Msg, Option<LinkLoad>) {
        let ((at, ties), fabric) = (self.alike(link), &self.fabric);
        let (load, Link { from, to, .. }, mut text) =
            (self.load(at), self.routes.links[at].0, Vec::new());
        // Pictures label an endpoint with its rank.
        let sitter = |vertex| {
            fabric
                .seats
                .iter()
                .position(|&seat| seat == vertex)
                .filter(|&rank| rank != vertex && fabric.is_endpoint(vertex))
        };
        text.extend(sitter(from).map(|rank| msg!(" from rank {0}", rank)));
        text.extend(sitter(to).map(|rank| msg!(" to rank {0}", rank)));
        if self.slowdown(at) > 1.0 {
            text.push(msg!(", slowed {0} times,", self.slowdown(at)));
        }
        text.push(msg!(" is the bottleneck: "));
        if is_contended && load.flows > 1 {
            text.push(msg!("up to {0} messages share it, and ", grouped(load.flows.into())));
        }
        text.push(msg!("it is busy {0} of the time", percent(load.busy)));
        if fabric.achieved.is_some() {
            text.push(msg!(" at an achieved {0}", rate(self.fluid.pipes[at].capacity)));
        }
        if ties > 0 {
            text.push(plural!(ties, ", as is {0} other", ", as are {0} others"));
        }
        (msg!("Link {0}{1}.", load.name, Msg::joined(text, "")), Some(load))
    }
}

fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0).round() as u32)
}
