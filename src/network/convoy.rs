//! Many messages on the same links, as one flow.
//!
//! They always have the same rate, so one count of the bytes that each has had tells when all of them end. A start
//! or an end then costs the same however many there are.

use super::fluid::{Fluid, Route, Use};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

/// Fewer messages on the same links are followed one by one.
const FEWEST_MESSAGES: usize = 64;

pub struct Convoy {
    /// That of one message. No other flow has its hops.
    route: Route,
    /// The bytes that a message would have had if it had been there from the start.
    served: f64,
    /// Each message under the bits of `served` at its end, which sort as the floats do.
    messages: BinaryHeap<Reverse<(u64, u32)>>,
    /// Its flow, which lasts until the first of them ends.
    flow: Option<u32>,
}

impl Convoy {
    /// The convoys that are worth having, and that of each route, given the number of messages on each.
    pub fn of_routes(
        fluid: &mut Fluid,
        routes: &[(Route, usize)],
    ) -> (Vec<Self>, Vec<Option<u32>>) {
        let mut routes_on = vec![0; fluid.pipes.len()];
        for (route, _) in routes.iter().filter(|route| route.1 > 0) {
            fluid.hops[route.hops()].iter().for_each(|hop| routes_on[hop.other as usize] += 1);
        }
        let links: Vec<_> =
            routes.iter().map(|(route, _)| binding(fluid, route, &routes_on)).collect();
        let mut classes: HashMap<&[u32], (usize, Option<u32>)> = HashMap::new();
        for (own, (_, messages)) in links.iter().zip(routes) {
            classes.entry(own).or_default().0 += messages;
        }
        let (mut convoys, mut of_route) = (Vec::new(), Vec::new());
        for own in &links {
            let (messages, convoy) = classes.entry(own).or_default();
            if convoy.is_none() && *messages >= FEWEST_MESSAGES && !own.is_empty() {
                let first = fluid.hops.len();
                fluid.hops.extend(own.iter().map(|&other| Use { other, share: 1.0 }));
                let route = fluid.close_route(first, 0.0);
                *convoy = Some(convoys.len() as u32);
                convoys.push(Self { route, served: 0.0, messages: BinaryHeap::new(), flow: None });
            }
            of_route.push(*convoy);
        }
        (convoys, of_route)
    }

    /// Adds a message that starts to drain now. The convoy then needs a [`Self::launch`].
    pub fn join(&mut self, fluid: &mut Fluid, id: u32, bytes: f64) {
        if let Some(flow) = self.flow.take() {
            self.served = self.next_end() - fluid.withdraw(flow);
        }
        self.messages.push(Reverse(((self.served + bytes).max(0.0).to_bits(), id)));
    }

    /// Hears that its flow has ended, and lists the messages that end with it. It then needs a [`Self::launch`].
    pub fn land(&mut self, ended: &mut Vec<u32>) {
        (self.served, self.flow) = (self.next_end(), None);
        while self.next_end() <= self.served
            && let Some(Reverse((_, id))) = self.messages.pop()
        {
            ended.push(id);
        }
    }

    /// Starts its flow, unless it has one or needs none.
    pub fn launch(&mut self, fluid: &mut Fluid, token: u32) {
        if self.flow.is_some() || self.messages.is_empty() {
            return;
        }
        let share = self.messages.len() as f64;
        fluid.hops[self.route.hops()].iter_mut().for_each(|hop| hop.share = share);
        let route = Route { rate: self.route.rate / share, ..self.route };
        // Without a delay, its rates are never recalled from a time when it had another share.
        self.flow = Some(fluid.send(token, &route, self.next_end() - self.served, 0.0));
    }

    fn next_end(&self) -> f64 {
        self.messages.peek().map_or(f64::INFINITY, |first| f64::from_bits(first.0.0))
    }
}

/// The links of a route that can hold it back, in order. One that no other route has cannot, if another is as narrow.
fn binding(fluid: &Fluid, route: &Route, routes_on: &[u32]) -> Vec<u32> {
    let mut links: Vec<u32> = fluid.hops[route.hops()].iter().map(|hop| hop.other).collect();
    let is_shared = |link: u32| routes_on[link as usize] > 1;
    let is_narrowest = |link: u32| fluid.pipes[link as usize].capacity <= route.rate;
    let has_narrowest = links.iter().any(|&link| is_shared(link) && is_narrowest(link));
    links.retain(|&link| is_shared(link) || link == route.narrowest && !has_narrowest);
    links.sort_unstable();
    links
}
