//! The channels that NCCL's search of a machine finds, where only the links' rates limit it. Rates are in GB/s.

use crate::gpu::{Inside, Machine};

/// What NCCL plans with for an NVLink, as a share of its rate, by generation.
const NVLINK: [f64; 4] = [20.0 / 25.0, 20.0 / 25.0, 20.6 / 25.0, 40.1 / 50.0];
const PCIE: f64 = 12.0 / 15.75;
const MOST_RINGS: f64 = 16.0;
const MOST_HEADS: usize = 32;

/// The rates that a channel can have, in one node and in several: before Hopper, for Hopper and for Blackwell.
const RATES: [[&[f64]; 2]; 3] = [
    [
        &[40.0, 30.0, 20.0, 18.0, 15.0, 12.0, 10.0, 9.0, 7.0, 6.0, 5.0, 4.0, 3.0],
        &[
            48.0, 30.0, 28.0, 24.0, 20.0, 18.0, 15.0, 12.0, 10.0, 9.0, 7.0, 6.0, 5.0, 4.0, 3.0,
            2.4, 1.2, 0.24, 0.12,
        ],
    ],
    [
        &[60.0, 50.0, 40.0, 30.0, 24.0, 20.0, 15.0, 12.0, 11.0, 6.0, 3.0],
        &[
            48.0, 45.0, 42.0, 40.0, 30.0, 24.0, 22.0, 20.0, 17.5, 15.0, 12.0, 6.0, 3.0, 2.4, 1.2,
            0.24, 0.12,
        ],
    ],
    [
        &[90.0, 80.0, 70.0, 60.0, 50.0, 45.0, 40.0, 30.0, 24.0, 20.0, 19.0, 18.0],
        &[
            96.0, 86.0, 80.0, 48.0, 45.1, 42.0, 40.0, 30.0, 24.0, 22.0, 20.0, 17.5, 15.0, 12.0,
            6.0, 3.0, 2.4, 1.2, 0.24, 0.12,
        ],
    ],
];

/// An algorithm's channels, and the rate of each inside a node and between nodes.
#[derive(Clone, Copy)]
pub struct Graph {
    pub channels: f64,
    pub intra: f64,
    pub inter: f64,
}

impl Graph {
    pub fn even(channels: f64, rate: f64) -> Self {
        Self { channels, intra: rate, inter: rate }
    }
}

pub struct Search {
    generation: usize,
    rates: &'static [f64],
    gpus: usize,
    /// The links of one GPU inside its node, together.
    inside: f64,
    /// The cards of a node and the rate of each, if there are several nodes.
    cards: Option<(usize, f64)>,
}

/// How often `part` fits into `whole`, allowing for rounding.
fn times(whole: f64, part: f64) -> f64 {
    (whole / part + 1e-9).floor()
}

impl Search {
    pub fn new(machine: &Machine, generation: usize) -> Self {
        let inside = match machine.inside {
            Inside::Pcie => machine.inside_rate.min(machine.gpu.pcie_rate) * PCIE,
            _ => machine.inside_rate * NVLINK[generation],
        };
        // The cards beside one GPU act as one.
        let cards = machine.cards.clamp(1, machine.per_node);
        let each = machine.card_rate * machine.cards as f64 / cards as f64 / 1e9;
        Self {
            generation,
            rates: RATES[generation.saturating_sub(1)][usize::from(machine.nodes > 1)],
            gpus: machine.per_node,
            inside: inside / 1e9,
            cards: (machine.nodes > 1).then_some((cards, each)),
        }
    }

    /// What all channels can carry through a node. One that leaves by a card spares a GPU's links.
    fn through(&self) -> f64 {
        match self.cards {
            Some(_) if self.gpus == 1 => f64::INFINITY,
            Some(_) => self.inside * self.gpus as f64 / (self.gpus - 1) as f64,
            None => self.inside,
        }
    }

    /// The last of the rates above `rate` that fit, going up until it has doubled.
    fn raised(&self, rate: f64, most: f64) -> f64 {
        let higher = self.rates.iter().rev().filter(|&&next| next > rate && next <= most);
        higher.fold(rate, |own, &next| if own < 2.0 * rate { next } else { own })
    }

    /// The most that rings carry together, at rates down to half of the first that fits.
    pub fn rings(&self) -> Graph {
        let mut best: Option<Graph> = None;
        for &rate in self.rates {
            let on_cards =
                self.cards.map_or(MOST_RINGS, |(cards, each)| cards as f64 * times(each, rate));
            let channels = times(self.through(), rate).min(on_cards).min(MOST_RINGS);
            if best.is_some_and(|best| rate <= 0.49 * best.intra) {
                break;
            } else if channels * rate > best.map_or(0.0, |best| best.channels * best.intra) {
                best = Some(Graph::even(channels, rate));
            }
        }
        let slowest = self.cards.map_or(f64::INFINITY, |cards| cards.1).min(self.through());
        let Graph { channels, intra: rate, .. } = best.unwrap_or(Graph::even(1.0, slowest));
        // A fast channel is split in two, since one thread block cannot fill it.
        let is_kept = rate < 25.0 || (self.generation > 1 && rate < 50.0 && channels > 4.0);
        let split = if is_kept { channels } else { (2.0 * channels).min(MOST_RINGS) };
        Graph::even(split, rate / (split / channels).ceil())
    }

    /// As many trees as rings, which may be faster inside a node than between nodes.
    pub fn trees(&self, rings: Graph) -> Graph {
        let most = if self.cards.is_some() { self.through() / rings.channels } else { 0.0 };
        Graph { intra: self.raised(rings.intra, most), ..rings }
    }

    /// A channel for each GPU that sums through the switch. It loads that GPU's links twice, and the others' once.
    pub fn nvls(&self) -> Option<Graph> {
        let (heads, card) = self.cards.unwrap_or((self.gpus, f64::INFINITY));
        let channels = Some(heads.min(MOST_HEADS)).filter(|&heads| heads > 1)? as f64;
        let fits = |&&rate: &&f64| rate <= card && times(self.inside, rate) > channels;
        let &intra = self.rates.iter().find(fits)?;
        Some(Graph { channels, intra, inter: self.raised(intra, card) })
    }
}
