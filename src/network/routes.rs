//! The routes between participants, and the links on them, each made when it is first used.

use super::fluid::{Fluid, Pipe, Route, Use};
use crate::table::{Table, key};
use crate::topology::{Fabric, Link};
use std::rc::Rc;

/// The cache is emptied at this many hops, since some schedules never use a route twice.
const MOST_CACHED_HOPS: usize = 1 << 19;

pub struct Routes<'a> {
    pub fabric: &'a Fabric,
    /// The link of each of the fluid's pipes, and its delay.
    pub links: Vec<(Link, f64)>,
    pipes: Table,
    cache: Vec<Rc<Route>>,
    cached: Table,
    cached_hops: usize,
    /// Where each pipe was last put in a sprayed route.
    merged_at: Vec<u32>,
}

impl<'a> Routes<'a> {
    pub fn new(fabric: &'a Fabric) -> Self {
        Self {
            fabric,
            links: Vec::new(),
            pipes: Table::default(),
            cache: Vec::new(),
            cached: Table::default(),
            cached_hops: 0,
            merged_at: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn between(&mut self, fluid: &mut Fluid, from: usize, to: usize, card: Option<usize>) -> Rc<Route> {
        let key = key(from, to, card.map_or(0, |card| card + 1));
        if let Some(&at) = self.cached.get(&key) {
            return self.cache[at as usize].clone();
        }
        let route = self.lay(fluid, &self.fabric.paths(from, to, card));
        self.cached_hops += route.hops.len() + 4;
        if self.cached_hops > MOST_CACHED_HOPS {
            self.cached.clear();
            self.cache.clear();
            self.cached_hops = 0;
        }
        self.cached.insert(key, self.cache.len() as u32);
        self.cache.push(route.clone());
        route
    }

    /// A route that is spread evenly over some paths, and waits for the slowest.
    fn lay(&mut self, fluid: &mut Fluid, paths: &[Vec<Link>]) -> Rc<Route> {
        let (mut hops, mut latency) = (Vec::<Use>::with_capacity(paths[0].len()), 0.0f64);
        for path in paths {
            let mut delay = 0.0;
            for &link in path {
                let pipe = *self.pipes.entry(link.key()).or_insert(self.links.len() as u32);
                if pipe as usize == self.links.len() {
                    let (capacity, latency) = self.fabric.speed(link);
                    fluid.pipes.push(Pipe { capacity, ..Pipe::default() });
                    self.links.push((link, latency));
                    self.merged_at.push(0);
                }
                delay += self.links[pipe as usize].1;
                let at = &mut self.merged_at[pipe as usize];
                match hops.get_mut(*at as usize).filter(|hop| hop.other == pipe) {
                    Some(hop) => hop.share += 1.0,
                    None => {
                        *at = hops.len() as u32;
                        hops.push(Use { other: pipe, share: 1.0 });
                    }
                }
            }
            latency = latency.max(delay);
        }
        if paths.len() > 1 {
            hops.iter_mut().for_each(|hop| hop.share /= paths.len() as f64);
        }
        fluid.route(hops, latency)
    }
}
