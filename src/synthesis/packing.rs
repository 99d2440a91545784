//! Chooses trees that load the links evenly.
//!
//! A link's price rises steeply with its load. Each tree in turn is taken out and grown again by Prim's
//! method at those prices, and the cheaper of the two stays. Prices get steeper from pass to pass.

use super::ways::Ways;
use crate::base::error::Result;
use crate::base::math::hash;
use crate::network::Budget;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The steepness of the first pass and of the last.
const STEEPNESS: [f64; 2] = [1.5, 120.0];
/// Loads below this share of the least possible one count alike, so that they make no tree deeper.
const SLACK: f64 = 0.8;
/// A tree is grown with one of these at random: how much dearer a way counts for each level below the root,
const SHALLOWNESS: [f64; 4] = [0.1, 1.0, 5.0, 25.0];
/// and how much dearer the child with the dearest ways of its own.
const FORESIGHT: [f64; 2] = [0.0, 3.0];
/// The most that chance adds to a price. Without it all trees use a link at the same level, and so at the same time.
const CHANCE: f64 = 0.1;
/// A price is never above e to this power, so that sums of them stay finite.
const MOST_EXPONENT: f64 = 600.0;
/// Mean prices whose upper 32 bits differ by less than this, about 7%, are alike.
const ALIKE: f64 = 1e5;
/// The bits of a key in the heap that hold the way. The rest hold its price.
const WAY_BITS: u32 = 24;

/// Up to the root, and down from it.
const UP: usize = 0;
const DOWN: usize = 1;

#[derive(Clone)]
pub struct Tree {
    pub root: usize,
    /// The ways up and the ways down, each after that of its parent.
    pub halves: [Vec<usize>; 2],
    /// The most ways between the root and a rank, in each half.
    pub depths: [usize; 2],
}

impl Tree {
    /// Each way and whether it leads up, after all that it waits for.
    pub fn ways(&self) -> impl Iterator<Item = (usize, bool)> {
        let up = self.halves[UP].iter().rev().map(|&way| (way, true));
        up.chain(self.halves[DOWN].iter().map(|&way| (way, false)))
    }

    /// The most ways that a chunk takes one after another.
    pub fn depth(&self) -> usize {
        self.depths[UP] + self.depths[DOWN]
    }
}

/// What one chunk costs.
#[derive(Clone, Copy)]
pub struct Costs {
    pub bytes: f64,
    /// The α of a message, if its link stands idle during that and during its latency.
    pub idle: Option<f64>,
    pub gamma: f64,
    /// The share that each level of the deepest tree adds to the time.
    pub per_level: f64,
}

/// Trees, and the time that one chunk in each keeps the busiest link for.
#[derive(Clone)]
pub struct Packing {
    pub trees: Vec<Tree>,
    pub load: f64,
}

impl Packing {
    pub fn depth(&self) -> usize {
        self.trees.iter().map(Tree::depth).max().unwrap_or(0)
    }
}

/// What one use of a way adds to a link, or to a rank's combining.
#[derive(Clone, Copy)]
struct Use {
    resource: usize,
    seconds: f64,
    /// The factor by which it raises the price.
    rise: f64,
}

pub struct Packer<'a> {
    ways: &'a Ways,
    /// Whether trees have each half.
    halves: [bool; 2],
    per_level: f64,
    /// For each half: the ways at each parent, and the uses of all ways with where each way's start.
    choices: [Vec<Vec<usize>>; 2],
    uses: [(Vec<Use>, Vec<usize>); 2],
    loads: Vec<f64>,
    prices: Vec<f64>,
    heap: BinaryHeap<Reverse<u64>>,
    /// For the tree that is growing: each rank's level, and how much dearer it counts as a child.
    levels: Vec<usize>,
    reluctance: Vec<f64>,
    /// It counts the halves that have been grown, and chance is a hash of it.
    grown: u32,
    /// What is added to each price, for [`SLACK`].
    floor: f64,
}

impl<'a> Packer<'a> {
    pub fn new(ways: &'a Ways, halves: [bool; 2], costs: Costs, seed: u32) -> Self {
        let uses = [UP, DOWN].map(|half| {
            let (mut uses, mut starts) = (Vec::new(), vec![0]);
            for way in &ways.all {
                let idle = costs.idle.map_or(0.0, |alpha| alpha + way.latency);
                let hops = ways.hops[way.hops.clone()].iter();
                let sum = (half == UP && costs.gamma > 0.0)
                    .then_some((ways.links + way.to, costs.gamma * costs.bytes));
                let all = hops.map(|&(link, pace)| (link, pace * costs.bytes + idle)).chain(sum);
                uses.extend(all.map(|(resource, seconds)| Use { resource, seconds, rise: 1.0 }));
                starts.push(uses.len());
            }
            (uses, starts)
        });
        Self {
            ways,
            halves,
            per_level: costs.per_level,
            choices: [true, false].map(|is_up| ways.at_each_rank(is_up)),
            uses,
            loads: vec![0.0; ways.links + ways.ranks],
            prices: vec![1.0; ways.links + ways.ranks],
            heap: BinaryHeap::new(),
            levels: Vec::new(),
            reluctance: Vec::new(),
            grown: seed << 24,
            floor: 0.0,
        }
    }

    /// A tree for each root. `least` is a load that cannot be beaten. Each attempt goes on from the trees of the last.
    pub fn pack(
        &mut self,
        roots: &[usize],
        least: f64,
        [attempts, passes]: [usize; 2],
        budget: &mut Budget,
    ) -> Result<Packing> {
        let least = least.max(f64::MIN_POSITIVE);
        let bare = |&root| Tree { root, halves: Default::default(), depths: [0; 2] };
        let mut now = Packing { trees: roots.iter().map(bare).collect(), load: least };
        let mut best = (f64::INFINITY, now.clone());
        for pass in 0..attempts * passes {
            // One attempt more often finds shallower trees.
            if pass % passes == 0 && pass > passes && best.1.load <= least * (1.0 + 1e-6) {
                break;
            }
            let progress = (pass % passes) as f64 / (passes - 1) as f64;
            let steepness = STEEPNESS[0] + (STEEPNESS[1] - STEEPNESS[0]) * progress * progress;
            self.reprice(steepness / now.load, now.load);
            self.floor = exp(steepness * (SLACK * least / now.load - 1.0));
            // The deepest tree sets the time, so each pays more than its share.
            let per_level = steepness * self.per_level * 2.0 / roots.len() as f64;
            for tree in &mut now.trees {
                for half in [UP, DOWN] {
                    if self.halves[half] {
                        budget.spend(self.regrow(tree, half, per_level, pass % passes == 0))?;
                    }
                }
            }
            now.load = self.loads.iter().fold(f64::MIN_POSITIVE, |most, &load| load.max(most));
            let time = now.load * (1.0 + self.per_level * now.depth() as f64);
            if time <= best.0 {
                best = (time, now.clone());
            }
        }
        Ok(best.1)
    }

    fn reprice(&mut self, steepness: f64, highest: f64) {
        for (price, load) in self.prices.iter_mut().zip(&self.loads) {
            *price = exp(steepness * (load - highest));
        }
        for each in self.uses.iter_mut().flat_map(|(uses, _)| uses) {
            each.rise = exp((steepness * each.seconds).min(MOST_EXPONENT / 8.0));
        }
    }

    /// Adds a use of a way, or takes one away.
    #[inline(always)]
    fn change(&mut self, half: usize, way: usize, is_more: bool) {
        let (uses, starts) = &self.uses[half];
        for each in &uses[starts[way]..starts[way + 1]] {
            let (load, price) = (&mut self.loads[each.resource], &mut self.prices[each.resource]);
            (*load, *price) = match is_more {
                true => (*load + each.seconds, *price * each.rise),
                false => (*load - each.seconds, *price / each.rise),
            };
        }
    }

    /// What one more use of a way adds to the sum of the prices.
    #[inline(always)]
    fn price(&self, half: usize, way: usize) -> f64 {
        let ((uses, starts), mut price) = (&self.uses[half], 0.0);
        for each in &uses[starts[way]..starts[way + 1]] {
            price += (self.prices[each.resource] + self.floor) * (each.rise - 1.0);
        }
        price
    }

    /// Grows one half of a tree anew, and keeps that if it is no dearer. It gives the work that this took.
    fn regrow(&mut self, tree: &mut Tree, half: usize, per_level: f64, is_forced: bool) -> u64 {
        let (old, old_depth) = (std::mem::take(&mut tree.halves[half]), tree.depths[half]);
        let before: f64 = self.prices.iter().sum();
        old.iter().for_each(|&way| self.change(half, way, false));
        let effort = self.grow(tree, half);
        let deeper = exp(per_level * (tree.depths[half] as f64 - old_depth as f64));
        if !is_forced && self.prices.iter().sum::<f64>() * deeper > before * (1.0 + 1e-9) {
            tree.halves[half].iter().for_each(|&way| self.change(half, way, false));
            old.iter().for_each(|&way| self.change(half, way, true));
            (tree.halves[half], tree.depths[half]) = (old, old_depth);
        }
        effort + self.prices.len() as u64 / 4
    }

    /// A rank whose own ways are dear should join late, or the tree runs out of cheap ones.
    fn weigh_children(&mut self, half: usize, foresight: f64) {
        let mut dearness = Vec::new();
        for own in &self.choices[half] {
            // A float's bits are as good as its logarithm.
            let sum: u64 = own.iter().map(|&way| self.price(half, way).to_bits() >> 32).sum();
            dearness.push((sum / own.len() as u64) as f64);
        }
        let (least, most) = dearness
            .iter()
            .fold((f64::MAX, 0.0), |(least, most), &each| (each.min(least), each.max(most)));
        dearness
            .iter_mut()
            .for_each(|each| *each = 1.0 + foresight * (*each - least) / (most - least + ALIKE));
        self.reluctance = dearness;
    }

    /// A way's place in the heap.
    #[inline(always)]
    fn key(&self, half: usize, way: usize, [parent, child]: [usize; 2], per_level: f64) -> u64 {
        let chance = f64::from(hash(0, self.grown, way as u32) >> 16) / 65_536.0;
        let weight = (1.0 + per_level * self.levels[parent] as f64)
            * (self.reluctance[child] + CHANCE * chance);
        (self.price(half, way) * weight).to_bits() >> WAY_BITS << WAY_BITS | way as u64
    }

    fn grow(&mut self, tree: &mut Tree, half: usize) -> u64 {
        let (ways, is_up) = (self.ways, half == UP);
        let mut effort = ways.all.len() as u64;
        self.grown += 1;
        let [level, child] = [1, 2].map(|seed| hash(seed, self.grown, 0) as usize);
        let per_level = SHALLOWNESS[level % SHALLOWNESS.len()];
        self.weigh_children(half, FORESIGHT[child % FORESIGHT.len()]);
        self.heap.clear();
        self.levels.clear();
        self.levels.resize(ways.ranks, usize::MAX);
        let mut newest = tree.root;
        (self.levels[newest], tree.depths[half]) = (0, 0);
        for _ in 1..ways.ranks {
            for &way in &self.choices[half][newest] {
                let ends = ways.all[way].ends(is_up);
                if self.levels[ends[1]] == usize::MAX {
                    self.heap.push(Reverse(self.key(half, way, ends, per_level)));
                    effort += 4;
                }
            }
            // Prices only rise while a tree grows, so a key that is still right is the least.
            while let Some(Reverse(key)) = self.heap.pop() {
                let way = (key & ((1 << WAY_BITS) - 1)) as usize;
                let [parent, child] = ways.all[way].ends(is_up);
                effort += 6;
                if self.levels[child] != usize::MAX {
                    continue;
                }
                let now = self.key(half, way, [parent, child], per_level);
                if self.heap.peek().is_some_and(|&Reverse(next)| next < now) {
                    self.heap.push(Reverse(now));
                    continue;
                }
                self.change(half, way, true);
                tree.halves[half].push(way);
                (newest, self.levels[child]) = (child, self.levels[parent] + 1);
                tree.depths[half] = tree.depths[half].max(self.levels[child]);
                break;
            }
        }
        effort
    }
}

/// Near enough to e^x, and the same on every machine, which the library's is not.
fn exp(x: f64) -> f64 {
    let base = 1.0 + x.clamp(-MOST_EXPONENT, MOST_EXPONENT) / 1_048_576.0;
    (0..20).fold(base, |power, _| power * power)
}
