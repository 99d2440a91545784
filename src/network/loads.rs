//! What crossed each link, and which link or rank is to blame.

use super::driver::Driver;
use super::fluid::Pipe;
use super::routes::Routes;
use crate::words::{counted, grouped};
use serde::Serialize;

/// The most links that are listed for a picture; of more, the least loaded are left out.
const MOST_LISTED: usize = 1 << 16;
/// A cause that takes this share of the time is named before a larger one that is only to be expected.
const NOTABLE: f64 = 0.15;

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
    /// The most messages on each at once, negated where sharing it slows none of them down.
    pub flows: Vec<i32>,
}

impl Loads {
    pub(super) fn of(routes: &Routes, pipes: &[Pipe], seconds: f64) -> Self {
        let mut loads = Self::default();
        let mut least = 0.0;
        while pipes.iter().filter(|pipe| busy(pipe, seconds) > least).count() > MOST_LISTED {
            least += 1.0 / 16.0;
        }
        for (pipe, (link, _)) in
            pipes.iter().zip(&routes.links).filter(|(pipe, _)| busy(pipe, seconds) > least)
        {
            let has_cards = routes.fabric.topology.wire(link.from, link.to).cards > 1;
            loads.from.push(link.from as u32);
            loads.to.push(link.to as u32);
            loads.card.push(if has_cards { link.card as i32 } else { -1 });
            loads.busy.push(busy(pipe, seconds) as f32);
            loads.flows.push(pipe.most_flows as i32 * if pipe.delay > 0.0 { 1 } else { -1 });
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
    /// The first of the links with the most of a measure, and how many tie with it.
    fn foremost(&self, measure: &dyn Fn(&Pipe) -> f64) -> Option<(usize, u64)> {
        let pipes = &self.fluid.pipes;
        let most = pipes.iter().map(measure).fold(0.0, f64::max);
        let tied =
            (0..pipes.len()).filter(|&at| most > 0.0 && measure(&pipes[at]) >= most * (1.0 - 1e-6));
        Some((
            tied.clone().min_by_key(|&at| self.routes.links[at].0.key())?,
            tied.count() as u64 - 1,
        ))
    }

    fn fullest(&self) -> Option<(usize, u64)> {
        self.foremost(&|pipe| busy(pipe, self.fluid.now))
    }

    fn slowdown(&self, link: Option<(usize, u64)>) -> f64 {
        link.map_or(1.0, |(at, _)| self.routes.fabric.slowdown(self.routes.links[at].0))
    }

    fn load(&self, at: usize) -> LinkLoad {
        let pipe = &self.fluid.pipes[at];
        let name = self.routes.fabric.link_name(self.routes.links[at].0);
        LinkLoad {
            name,
            bytes: pipe.bytes,
            busy: busy(pipe, self.fluid.now),
            flows: pipe.most_flows,
        }
    }

    pub fn busiest(&self) -> Option<LinkLoad> {
        self.fullest().map(|(at, _)| self.load(at))
    }

    /// One sentence that names the bottleneck, and its link if it is one.
    pub fn bottleneck(&self) -> (String, Option<LinkLoad>) {
        let (parts, seconds) = (self.critical.parts, self.fluid.now);
        let percent = |share: f64| format!("{}%", (share * 100.0).round() as u32);
        let (on_links, elsewhere) =
            (parts.transfer + parts.contention, parts.startup.max(parts.combining));
        let is_contended = parts.contention > NOTABLE * on_links;
        let link = match self.fullest() {
            fullest if is_contended && self.slowdown(fullest) <= 1.0 => {
                self.foremost(&|pipe| pipe.delay)
            }
            fullest => fullest,
        };
        let slowdown = self.slowdown(link);
        let troubles = if slowdown > 1.0 { on_links } else { parts.contention };
        let (subject, what, part) = match link {
            _ if seconds == 0.0 => {
                return ("Nothing takes any time, so there is no bottleneck.".into(), None);
            }
            _ if parts.late >= troubles.max(NOTABLE * seconds) => {
                (format!("Rank {}", self.critical.origin), "its late start takes", parts.late)
            }
            // Many links take turns, and none of them is to blame more than the rest.
            Some((at, _))
                if on_links >= elsewhere
                    && !is_contended
                    && slowdown <= 1.0
                    && self.load(at).busy < 0.4 =>
            {
                ("The links' rate".into(), "transfer, one link after another, takes", on_links)
            }
            Some((at, ties)) if on_links >= elsewhere => {
                let load = self.load(at);
                let slowed = if slowdown > 1.0 {
                    format!(", slowed {slowdown} times,")
                } else {
                    String::new()
                };
                let shared = match load.flows {
                    flows @ 2.. if is_contended => {
                        format!("up to {} messages share it, and ", grouped(flows.into()))
                    }
                    _ => String::new(),
                };
                let others = match ties {
                    0 => String::new(),
                    _ => format!(
                        ", as {} {}",
                        if ties == 1 { "is" } else { "are" },
                        counted(ties, "other")
                    ),
                };
                let (name, busy) = (&load.name, percent(load.busy));
                return (
                    format!(
                        "Link {name}{slowed} is the bottleneck: {shared}it is busy {busy} of the time{others}."
                    ),
                    Some(load),
                );
            }
            _ if parts.combining > parts.startup => {
                ("Combining".into(), "it takes", parts.combining)
            }
            _ => ("Start-up".into(), "α and the links' delays take", parts.startup),
        };
        (
            format!("{subject} is the bottleneck: {what} {} of the time.", percent(part / seconds)),
            None,
        )
    }
}
