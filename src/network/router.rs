//! The simulator's own routes, for those who plan where messages go.

use super::fluid::Fluid;
use super::routes::{Routes, Way};
use crate::topology::{Fabric, Link};

/// Finds routes, and numbers their links as it meets them.
pub struct Router<'a> {
    fabric: &'a Fabric,
    routes: Routes,
    fluid: Fluid,
}

impl<'a> Router<'a> {
    pub fn new(fabric: &'a Fabric) -> Self {
        Self { fabric, routes: Routes::new(fabric), fluid: Fluid::default() }
    }

    /// Lists each link that limits a message, with the share of its bytes that cross it, and gives the route's delay.
    pub fn trace(&mut self, way: Way, hops: &mut Vec<(usize, f64)>) -> f64 {
        let route = self.routes.laid(self.fabric, &mut self.fluid, way);
        hops.clear();
        hops.extend(self.fluid.hops.drain(..).map(|hop| (hop.other as usize, hop.share)));
        route.latency
    }

    pub fn link(&self, at: usize) -> Link {
        self.routes.links[at].0
    }

    /// The rate of each link that has been met.
    pub fn rates(&self) -> Vec<f64> {
        self.fluid.pipes.iter().map(|pipe| pipe.capacity).collect()
    }
}
