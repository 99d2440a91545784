//! The routes between participants, and the links on them, each made when it is first used.

use super::fluid::{Fluid, Pipe, Route, Use};
use super::ports::NO_LINK;
use crate::base::table::{Table, position};
use crate::topology::{Fabric, Link, Paths};

/// Routes are forgotten at this many unused hops, since some schedules never use one twice.
const MOST_SPARE_HOPS: usize = 1 << 19;
/// The most routes that are remembered for each participant.
const MOST_WAYS: usize = 32;
/// The links that are remembered for each vertex, which spares most searches of the table.
const PORTS: usize = 4;
const NO_KEY: u64 = u64::MAX;
const NO_WAY: u32 = u32::MAX;

/// A sender, a receiver and any card that the message names.
pub type Way = (usize, usize, Option<usize>);

#[derive(Default)]
pub struct Routes {
    /// The link of each of the fluid's pipes, and its delay.
    pub links: Vec<(Link, f64)>,
    pipes: Table,
    /// Each vertex's latest links, as keys and pipes, and which is next to be replaced.
    ports: Vec<([u64; PORTS], [u32; PORTS], u32)>,
    all: Vec<Route>,
    /// The routes of each participant as keys and positions in `all`: everyone's first, then everyone's second.
    /// The messages of a symmetric step are then side by side in memory.
    known: Vec<(u32, u32)>,
    participants: usize,
    /// Where the row of the last route starts in `known`.
    row: usize,
    paths: Paths,
    /// Where each pipe was last put in a sprayed route.
    merged_at: Vec<u32>,
}

impl Routes {
    pub fn new(fabric: &Fabric) -> Self {
        Self {
            ports: vec![
                ([NO_KEY; PORTS], [0; PORTS], 0);
                fabric.vertices().min(1 << 16).next_power_of_two()
            ],
            participants: fabric.seats.len(),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn between(&mut self, fabric: &Fabric, fluid: &mut Fluid, way: Way) -> &Route {
        let (from, to, card) = way;
        // Both are far below this within the limits of a simulation.
        let key = (to | card.map_or(0, |card| card + 1) << 16) as u32;
        let at = match self.known.get(self.row + from) {
            Some(known) if known.0 == key => known.1,
            _ => self.find(fabric, fluid, way, key),
        };
        &self.all[at as usize]
    }

    /// The position of a route, which is added to its sender's if it is new.
    #[inline(never)]
    fn find(&mut self, fabric: &Fabric, fluid: &mut Fluid, way: Way, key: u32) -> u32 {
        if fluid.hops.len().max(self.all.len()) > 2 * fluid.hops_in_use + MOST_SPARE_HOPS {
            fluid.forget_routes();
            self.all.clear();
            self.known.clear();
        }
        for row in 0..MOST_WAYS {
            self.row = row * self.participants;
            if self.known.len() == self.row {
                self.known.resize(self.row + self.participants, (NO_WAY, 0));
            }
            match self.known[self.row + way.0] {
                (own, at) if own == key => return at,
                (NO_WAY, _) => {
                    self.known[self.row + way.0].1 = self.all.len() as u32;
                    self.all.push(Route::default());
                    break;
                }
                _ => {}
            }
        }
        // A sender with more routes than that keeps replacing its last.
        let (route, known) = (self.laid(fabric, fluid, way), &mut self.known[self.row + way.0]);
        (known.0, self.all[known.1 as usize]) = (key, route);
        known.1
    }

    /// A route that is spread evenly over the paths, and waits for the slowest.
    pub fn laid(&mut self, fabric: &Fabric, fluid: &mut Fluid, (from, to, card): Way) -> Route {
        fabric.trace(from, to, card, &mut self.paths);
        let (first, count, mut latency, mut start) =
            (fluid.hops.len(), self.paths.ends.len(), 0.0, 0);
        let (share, mut ends) = (1.0 / count as f64, [NO_LINK; 2]);
        for path in 0..count {
            let (mut delay, end) = (0.0, self.paths.ends[path]);
            for at in start..end {
                if fabric.bypasses(&self.paths.links[start..end], at - start) {
                    continue;
                }
                let pipe = self.pipe(fabric, fluid, self.paths.links[at]);
                delay += self.links[pipe as usize].1;
                if path == 0 {
                    ends = [if ends[0] == NO_LINK { pipe } else { ends[0] }, pipe];
                }
                if count > 1 {
                    let at = self.merged_at[pipe as usize] as usize;
                    if at >= first && fluid.hops.get(at).is_some_and(|hop| hop.other == pipe) {
                        // Counting in whole paths keeps a link that is on all of them at exactly 1.
                        let hop = &mut fluid.hops[at];
                        hop.share =
                            f64::from((hop.share * count as f64 + 1.5) as u32) / count as f64;
                        continue;
                    }
                    self.merged_at[pipe as usize] = fluid.hops.len() as u32;
                }
                fluid.hops.push(Use { other: pipe, share });
            }
            (start, latency) =
                (self.paths.ends[path], if delay > latency { delay } else { latency });
        }
        Route { ends, ..fluid.close_route(first, latency) }
    }

    #[inline(always)]
    fn pipe(&mut self, fabric: &Fabric, fluid: &mut Fluid, link: Link) -> u32 {
        // A host has few links and its switch has many, so the host keeps both directions.
        let (key, slot) =
            (link.key(), if fabric.is_endpoint(link.from) { link.from } else { link.to });
        let slot = slot & (self.ports.len() - 1);
        let (keys, pipes, next) = &mut self.ports[slot];
        for port in 0..PORTS {
            if keys[port] == key {
                return pipes[port];
            }
        }
        let pipe = position(&mut self.pipes, key, self.links.len()) as u32;
        if pipe as usize == self.links.len() {
            let (capacity, latency) = fabric.speed(link);
            fluid.pipes.push(Pipe::new(capacity));
            self.links.push((link, latency));
            self.merged_at.push(0);
        }
        *next = (*next + 1) % PORTS as u32;
        (keys[*next as usize], pipes[*next as usize]) = (key, pipe);
        pipe
    }
}
