//! Which way a message goes.

use super::{Fabric, Link};
use crate::base::math::hash;
use crate::topology::Way;

/// How a message chooses where there are several paths.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Routing {
    /// By the generator's own rule.
    Static,
    /// By a hash of its ends and the seed, as ECMP does.
    Hashed,
    /// It is spread evenly over all of them.
    Sprayed,
}

/// The paths of one message. It is refilled, so that tracing allocates nothing.
#[derive(Default)]
pub struct Paths {
    /// Their links, one path after another.
    pub links: Vec<Link>,
    /// Where each path ends in `links`.
    pub ends: Vec<usize>,
    stops: Vec<usize>,
}

impl Fabric {
    /// Finds the paths that share a message between two participants evenly. There is at least one.
    pub fn trace(&self, sender: usize, receiver: usize, card: Option<usize>, paths: &mut Paths) {
        let (from, to) = (self.seats[sender], self.seats[receiver]);
        paths.links.clear();
        paths.ends.clear();
        if from != to && self.is_endpoint(from.max(to)) {
            let is_plain = self.routing == Routing::Static && self.cut.is_empty();
            let count = if is_plain { 1 } else { self.topology.paths(from, to) };
            let first = match self.routing {
                Routing::Hashed => {
                    hash(self.seed.wrapping_add(card.unwrap_or(0) as u32), from as u32, to as u32)
                        as usize
                        % count
                }
                _ => 0,
            };
            for path in first..first + count {
                let way = Way { path: path % count, card };
                paths.stops.clear();
                self.topology.route(from, to, way, &mut paths.stops);
                self.add_path(way, paths);
                if self.routing != Routing::Sprayed && !paths.ends.is_empty() {
                    break;
                }
            }
        }
        if paths.ends.is_empty() {
            paths.stops = self.graph.as_ref().map_or(vec![from], |graph| graph.shortest(from, to));
            self.add_path(Way { path: 0, card }, paths);
        }
    }

    /// The vertices that a message passes, and the NIC of each hop; of a sprayed one, those of its first path.
    pub fn stops(&self, sender: usize, receiver: usize, card: Option<usize>) -> [Vec<usize>; 2] {
        let (mut stops, mut paths) = (vec![self.seats[sender]], Paths::default());
        self.trace(sender, receiver, card, &mut paths);
        let mut nics = Vec::new();
        for link in &paths.links[..paths.ends[0]] {
            stops.push(link.to);
            nics.push(link.card);
        }
        [stops, nics]
    }

    /// Adds the path along the stops, unless one of its links is cut.
    fn add_path(&self, way: Way, Paths { links, ends, stops }: &mut Paths) {
        for at in 1..stops.len() {
            let (from, to) = (stops[at - 1], stops[at]);
            if self.per_node.is_none() && self.cut.is_empty() {
                links.push(Link { from, to, card: 0 });
                continue;
            }
            // On the way up it is the sender's card, and on the way down the receiver's.
            let owner = stops[if from < to { 0 } else { stops.len() - 1 }];
            let card = way.card.unwrap_or(owner % self.per_node.unwrap_or(1)) + way.path;
            let Some(link) = self.whole_link(from, to, card) else {
                return links.truncate(ends.last().copied().unwrap_or(0));
            };
            links.push(link);
        }
        ends.push(links.len());
    }
}
