//! The ways that a tree may use. A way is a sender, a receiver and a card, with the route that the fabric gives them.

use crate::base::error::Result;
use crate::base::math::hash;
use crate::network::{Budget, Router};
use crate::topology::{Fabric, Routing};
use std::ops::Range;

/// Of the ways of one length, a link needs no more than this many to choose from.
const ENOUGH: u32 = 10;
/// Two ranks that each have this many ways need none between them. It bounds the lanes on a large full mesh.
const MOST_AT_A_RANK: usize = 64;
/// Two ranks try no more cards than this.
const MOST_CARDS: usize = 8;

#[derive(Clone)]
pub struct Way {
    pub from: usize,
    pub to: usize,
    pub card: Option<usize>,
    pub latency: f64,
    /// The seconds for each byte of a message that has it to itself.
    pub pace: f64,
    /// Where its links are in [`Ways::hops`].
    pub hops: Range<usize>,
}

#[derive(Clone)]
pub struct Ways {
    pub ranks: usize,
    pub all: Vec<Way>,
    /// Each link of each way, and the seconds that a byte takes up on it.
    pub hops: Vec<(usize, f64)>,
    /// The number of links.
    pub links: usize,
}

impl Ways {
    /// A route through a third rank is no better than two ways, so those are only taken if the ranks need them.
    pub fn of(fabric: &Fabric, routing: Routing, budget: &mut Budget) -> Result<Self> {
        // Where a hash chooses the card, some cards are only reached through another rank.
        let ways = Self::sample(
            fabric,
            routing == Routing::Hashed && fabric.topology.cards() > 1,
            budget,
        )?;
        if ways.joins_all() { Ok(ways) } else { Self::sample(fabric, true, budget) }
    }

    /// On a switch every rank can reach every other, which is far more choice than trees need.
    fn sample(fabric: &Fabric, relays: bool, budget: &mut Budget) -> Result<Self> {
        let (ranks, cards) = (fabric.seats.len(), fabric.topology.cards());
        let mut is_seat = vec![false; fabric.vertices()];
        fabric.seats.iter().for_each(|&seat| is_seat[seat] = true);
        let mut offsets = Vec::from_iter(1..ranks);
        offsets.sort_by_key(|&offset| hash(0, offset as u32, 0));
        let (mut router, mut route) = (Router::new(fabric), Vec::new());
        let (mut all, mut hops) = (Vec::<Way>::new(), Vec::<(usize, f64)>::new());
        // By the length of the route, and by link.
        let mut counts = Vec::<Vec<u32>>::new();
        let (mut sent, mut received) = (vec![0; ranks], vec![0; ranks]);
        for round in 0..offsets.len() {
            for from in 0..ranks {
                let offset = offsets
                    [(round + hash(1, from as u32, 0) as usize % offsets.len()) % offsets.len()];
                let to = (from + offset) % ranks;
                let has_choice =
                    cards > 1 && fabric.topology.paths(fabric.seats[from], fabric.seats[to]) > 1;
                let named = (0..if has_choice { cards.min(MOST_CARDS) } else { 0 })
                    .map(|card| Some((fabric.seats[from] + offset * MOST_CARDS + card) % cards));
                let first = all.len();
                for card in [None].into_iter().chain(named) {
                    let latency = router.trace((from, to, card), &mut route);
                    budget.spend(20 + 5 * route.len() as u64)?;
                    let is_relayed = |&(link, _): &(usize, f64)| {
                        let vertex = router.link(link).to;
                        is_seat[vertex] && vertex != fabric.seats[to]
                    };
                    if !relays && route.iter().any(is_relayed)
                        || all[first..].iter().any(|way| hops[way.hops.clone()] == route[..])
                    {
                        continue;
                    }
                    counts.resize(counts.len().max(route.len() + 1), Vec::new());
                    let counts = &mut counts[route.len()];
                    let is_scarce =
                        |&(link, _): &(usize, f64)| counts.get(link).is_none_or(|&n| n < ENOUGH);
                    // The ways to the next rank make a ring, so with relays all are joined.
                    let is_plenty = sent[from].min(received[to]) >= MOST_AT_A_RANK;
                    if offset > 1 && (is_plenty || !route.iter().any(is_scarce)) {
                        continue;
                    }
                    (sent[from], received[to]) = (sent[from] + 1, received[to] + 1);
                    for &(link, _) in &route {
                        counts.resize(counts.len().max(link + 1), 0);
                        counts[link] += 1;
                    }
                    let own = hops.len()..hops.len() + route.len();
                    all.push(Way { from, to, card, latency, pace: 0.0, hops: own });
                    hops.extend_from_slice(&route);
                }
            }
        }
        let rates = router.rates();
        hops.iter_mut().for_each(|(link, share)| *share /= rates[*link]);
        for way in &mut all {
            way.pace = hops[way.hops.clone()].iter().fold(0.0, |most, hop| hop.1.max(most));
        }
        Ok(Self { ranks, all, hops, links: rates.len() })
    }

    /// As many ways as share no link, the shortest first, if they join all the ranks.
    pub fn apart(&self) -> Option<Self> {
        let (mut all, mut is_taken) = (self.all.clone(), vec![false; self.links]);
        all.sort_by_key(|way| way.hops.len());
        all.retain(|way| {
            let hops = &self.hops[way.hops.clone()];
            let is_free = hops.iter().all(|&(link, _)| !is_taken[link]);
            hops.iter().for_each(|&(link, _)| is_taken[link] |= is_free);
            is_free
        });
        Some(Self { all, ..self.clone() }).filter(Self::joins_all)
    }

    /// The ways that leave each rank, or those that reach it.
    pub fn at_each_rank(&self, is_inward: bool) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.ranks];
        for (at, way) in self.all.iter().enumerate() {
            lists[way.ends(is_inward)[0]].push(at);
        }
        lists
    }

    fn joins_all(&self) -> bool {
        [false, true].into_iter().all(|is_inward| {
            let (lists, mut is_found) = (self.at_each_rank(is_inward), vec![false; self.ranks]);
            let mut waiting = vec![0];
            while let Some(rank) = waiting.pop() {
                if !std::mem::replace(&mut is_found[rank], true) {
                    waiting.extend(lists[rank].iter().map(|&at| self.all[at].ends(is_inward)[1]));
                }
            }
            !is_found.contains(&false)
        })
    }
}

impl Way {
    /// The parent and the child that it joins in a tree, on the way up or on the way down.
    #[inline(always)]
    pub fn ends(&self, is_up: bool) -> [usize; 2] {
        if is_up { [self.to, self.from] } else { [self.from, self.to] }
    }
}
