//! The routes between participants, and the links on them, each made when it is first used.

use super::fluid::{Fluid, Pipe, Route, Use};
use super::ports::NO_LINK;
use crate::base::table::{Table, key, position};
use crate::topology::{Fabric, Link, Paths};

/// Routes are forgotten at this many unused hops, since some schedules never use one twice.
const MOST_SPARE_HOPS: usize = 1 << 19;
/// The most routes that are remembered for each participant.
const MOST_WAYS: usize = 32;
/// The links that are remembered for each vertex, which spares most searches of the table.
const PORTS: usize = 4;
const NO_KEY: u64 = u64::MAX;

pub struct Routes<'a> {
    pub fabric: &'a Fabric,
    /// The link of each of the fluid's pipes, and its delay.
    pub links: Vec<(Link, f64)>,
    pipes: Table,
    /// Each vertex's latest links, as keys and pipes, and which is next to be replaced.
    ports: Vec<([u64; PORTS], [u32; PORTS], u32)>,
    /// Each participant's latest routes.
    known: Vec<Vec<(u64, Route)>>,
    paths: Paths,
    /// Where each pipe was last put in a sprayed route.
    merged_at: Vec<u32>,
}

impl<'a> Routes<'a> {
    pub fn new(fabric: &'a Fabric) -> Self {
        Self {
            fabric,
            links: Vec::new(),
            pipes: Table::default(),
            ports: vec![
                ([NO_KEY; PORTS], [0; PORTS], 0);
                fabric.vertices().min(1 << 16).next_power_of_two()
            ],
            known: vec![Vec::new(); fabric.seats.len()],
            paths: Paths::default(),
            merged_at: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn between(
        &mut self,
        fluid: &mut Fluid,
        from: usize,
        to: usize,
        card: Option<usize>,
    ) -> &Route {
        let key = key(0, to, card.map_or(0, |card| card + 1));
        let mut at = self.known[from].len();
        while at > 0 && self.known[from][at - 1].0 != key {
            at -= 1;
        }
        if at == 0 {
            at = self.learn(fluid, (from, to, card), key);
        }
        &self.known[from][at - 1].1
    }

    /// Adds a route to the sender's, and gives their number.
    fn learn(
        &mut self,
        fluid: &mut Fluid,
        (from, to, card): (usize, usize, Option<usize>),
        key: u64,
    ) -> usize {
        if fluid.hops.len() > 2 * fluid.hops_in_use + MOST_SPARE_HOPS {
            fluid.forget_routes();
            self.known.iter_mut().for_each(Vec::clear);
        }
        let route = self.laid(fluid, (from, to, card));
        let known = &mut self.known[from];
        known.truncate(MOST_WAYS - 1);
        known.push((key, route));
        known.len()
    }

    /// A route that is spread evenly over the paths, and waits for the slowest.
    pub fn laid(
        &mut self,
        fluid: &mut Fluid,
        (from, to, card): (usize, usize, Option<usize>),
    ) -> Route {
        self.fabric.trace(from, to, card, &mut self.paths);
        let (first, count, mut latency, mut start) =
            (fluid.hops.len(), self.paths.ends.len(), 0.0, 0);
        let (share, mut ends) = (1.0 / count as f64, [NO_LINK; 2]);
        for path in 0..count {
            let (mut delay, end) = (0.0, self.paths.ends[path]);
            for at in start..end {
                if self.fabric.bypasses(&self.paths.links[start..end], at - start) {
                    continue;
                }
                let pipe = self.pipe(fluid, self.paths.links[at]);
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
    fn pipe(&mut self, fluid: &mut Fluid, link: Link) -> u32 {
        // A host has few links and its switch has many, so the host keeps both directions.
        let (key, slot) =
            (link.key(), if self.fabric.is_endpoint(link.from) { link.from } else { link.to });
        let slot = slot & (self.ports.len() - 1);
        let (keys, pipes, next) = &mut self.ports[slot];
        for port in 0..PORTS {
            if keys[port] == key {
                return pipes[port];
            }
        }
        let pipe = position(&mut self.pipes, key, self.links.len()) as u32;
        if pipe as usize == self.links.len() {
            let (capacity, latency) = self.fabric.speed(link);
            fluid.pipes.push(Pipe::new(capacity));
            self.links.push((link, latency));
            self.merged_at.push(0);
        }
        *next = (*next + 1) % PORTS as u32;
        (keys[*next as usize], pipes[*next as usize]) = (key, pipe);
        pipe
    }
}
