//! The number of ranks, from a table's bus bandwidth: busbw is algbw × 2(P−1)/P, and half that for half an allreduce.

use super::Measurements;
use crate::base::math::all_but_one;
use crate::formats::text::Warnings;
use crate::schedule::Collective;

/// Past this, no printed figure tells one count from the next.
const MOST_RANKS: usize = 16_384;
const MOST_PER_HOST: usize = 16;

pub fn factor(collective: Collective, ranks: usize) -> f64 {
    all_but_one(ranks) * if collective == Collective::Allreduce { 2.0 } else { 1.0 }
}

/// A printed number, and how far rounding may have moved it.
#[derive(Clone, Copy)]
pub struct Rounded {
    pub value: f64,
    pub error: f64,
}

impl Rounded {
    pub fn new(value: f64, printed: &str) -> Self {
        let (digits, exponent) = printed.split_once(['e', 'E']).unwrap_or((printed, "0"));
        let decimals = digits.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
        let last_digit =
            i32::from(exponent.parse::<i8>().unwrap_or(i8::MAX)) - decimals.min(4) as i32;
        // A little over half a unit, for figures that were rounded twice.
        Self { value, error: 0.55 * 10f64.powi(last_digit) }
    }

    pub fn times(self, scale: f64) -> Self {
        Self { value: self.value * scale, error: self.error * scale }
    }
}

/// The values of busbw/algbw that some rows allow.
#[derive(Clone, Copy)]
pub struct Ratio {
    low: f64,
    high: f64,
}

impl Ratio {
    pub const ANY: Self = Self { low: 0.0, high: f64::INFINITY };
    pub const UP_TO_ONE: Self = Self { low: 0.0, high: 1.0 };

    pub fn of(algbw: Rounded, busbw: Rounded) -> Self {
        // One rank has a busbw of 0, as has any row of a few bytes.
        if algbw.value <= algbw.error || busbw.value == 0.0 {
            return Self::ANY;
        }
        Self {
            low: (busbw.value - busbw.error) / (algbw.value + algbw.error),
            high: (busbw.value + busbw.error) / (algbw.value - algbw.error),
        }
    }

    /// What both allow, if anything.
    pub fn and(self, other: Self) -> Option<Self> {
        Some(Self { low: self.low.max(other.low), high: self.high.min(other.high) })
            .filter(|both| both.low <= both.high)
    }

    /// Takes in another row. Of two that disagree, the more precise counts.
    pub fn narrow(&mut self, other: Self) {
        let is_finer = other.high - other.low < self.high - self.low;
        *self = self.and(other).unwrap_or(if is_finer { other } else { *self });
    }

    pub fn allows(self, factor: f64) -> bool {
        (self.low..=self.high).contains(&factor)
    }

    pub fn is_below(self, factor: f64) -> bool {
        self.high < factor
    }

    /// The fewest and the most ranks that fit, if there is a most.
    fn ranks(self, collective: Collective) -> Option<(usize, usize)> {
        let limit = 2.0 * factor(collective, 2);
        let ranks = |ratio: f64| limit / (limit - ratio);
        let (fewest, most) = (ranks(self.low).ceil().max(2.0), ranks(self.high).floor());
        (self.high < limit && fewest <= most && most <= MOST_RANKS as f64)
            .then_some((fewest as usize, most as usize))
    }
}

/// The only one of the counts that a cluster is likely to have, and whether it is more than a guess.
fn likeliest(fewest: usize, most: usize, hosts: Option<usize>) -> Option<(usize, bool)> {
    let only = |counts: &mut dyn Iterator<Item = usize>| {
        let mut fitting =
            counts.skip_while(|&ranks| ranks < fewest).take_while(|&ranks| ranks <= most);
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let powers = || (0..).map(|power| 1 << power);
    let filled = |hosts: usize| {
        only(&mut (1..=MOST_PER_HOST).map(|each| each * hosts)).or_else(|| {
            only(&mut powers().take_while(|&each| each <= MOST_PER_HOST).map(|each| each * hosts))
        })
    };
    let sure = only(&mut (fewest..))
        .or_else(|| hosts.and_then(filled))
        .or_else(|| only(&mut (fewest.next_multiple_of(8)..).step_by(8)));
    sure.map(|ranks| (ranks, true)).or_else(|| only(&mut powers()).map(|ranks| (ranks, false)))
}

impl Measurements {
    /// Works out the ranks where they are not listed, or are listed wrongly. `hosts` is what a caption says.
    pub(super) fn settle_ranks(
        &mut self,
        ratio: Ratio,
        hosts: Option<usize>,
        warnings: &mut Warnings,
    ) {
        let (line, listed) = (self.line, self.ranks);
        let is_settled = listed.is_some_and(|ranks| ratio.allows(factor(self.collective, ranks)));
        if let Some((fewest, most)) = ratio.ranks(self.collective).filter(|_| !is_settled) {
            match (listed, likeliest(fewest, most, hosts)) {
                (Some(listed), Some((ranks, true))) => {
                    self.note(msg!("The table at line {0} lists {1} ranks, but its busbw implies {2}, so that number was used.", line, listed, ranks), warnings);
                    (self.ranks, self.ranks_hint, self.hosts) = (Some(ranks), Some(ranks), None);
                    self.host_of_rank.clear();
                }
                (Some(listed), _) => self.note(msg!("The table at line {0} lists {1} ranks, but its busbw implies {2} to {3}. Is the list cut short?", line, listed, fewest, most), warnings),
                (None, Some((ranks, is_sure))) => {
                    (self.ranks, self.ranks_hint) = (is_sure.then_some(ranks), Some(ranks));
                    let note = match fewest == most {
                        true => msg!("The table at line {0} does not list its ranks. The ratio of busbw to algbw suggests {1}.", line, ranks),
                        false => msg!("The table at line {0} does not list its ranks. The ratio of busbw to algbw allows {1} to {2}, of which {3} is the likeliest.", line, fewest, most, ranks),
                    };
                    self.note(note, warnings);
                }
                (None, None) => {}
            }
        }
        let divides = |hosts: &usize| self.ranks.is_some_and(|ranks| ranks % hosts == 0);
        self.hosts = self.hosts.or(hosts.filter(divides));
    }
}
