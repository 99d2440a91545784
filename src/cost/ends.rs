//! The two ends of the messages in a step, as they find each other and free ports.

use crate::base::compact;

/// A step with no more ends than this is searched from its first end to its last.
const NARROW: usize = 8;

/// The other end of a message and its tag.
pub type Channel = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    /// The other end has not reached its step.
    Alone,
    /// It has, in this lane at this position.
    Met(usize, usize),
    Started,
}

pub struct End {
    pub channel: Channel,
    pub bytes: u64,
    pub progress: Progress,
}

/// The sends or the receives of a step.
#[derive(Default)]
pub struct Ends {
    pub in_order: Vec<End>,
    /// Positions in `in_order` sorted by channel, so that a step with thousands is matched quickly.
    by_channel: Vec<u32>,
    /// If a wide step goes once round its peers in ascending order, the lowest of them and how many it skips.
    round: Option<(usize, usize)>,
    /// In a wide step, the peers that may have an end that can start.
    offered: Peers,
    /// All before this position have started.
    pub started: usize,
}

impl Ends {
    pub fn refill(&mut self, ends: impl Iterator<Item = (Channel, u64)>) {
        self.in_order.clear();
        self.in_order.extend(ends.map(|(channel, bytes)| End {
            channel,
            bytes,
            progress: Progress::Alone,
        }));
        self.by_channel.clear();
        self.by_channel.extend(0..self.in_order.len() as u32);
        if !self.in_order.is_sorted_by_key(|end| end.channel) {
            let mut sorted: Vec<_> = self.in_order.iter().map(|end| end.channel).zip(0..).collect();
            compact::sort(&mut sorted);
            self.by_channel.iter_mut().zip(sorted).for_each(|(at, (_, position))| *at = position);
        }
        self.round = (self.in_order.len() > NARROW).then(|| self.as_round()).flatten();
        self.offered.0.clear();
        self.started = 0;
    }

    fn as_round(&self) -> Option<(usize, usize)> {
        let (count, peer) = (self.in_order.len(), |at: usize| self.in_order[at].channel.0);
        let mut descents = (0..count).filter(|&at| peer(at) >= peer((at + 1) % count));
        let last = descents.next().filter(|_| descents.next().is_none())?;
        let lowest = peer((last + 1) % count);
        Some((lowest, peer(last) - lowest + 1 - count))
    }

    /// The positions of a peer's ends in the order of their tags, from the first that `is_before` does not hold for.
    fn with_peer(
        &self,
        peer: usize,
        is_before: impl Fn(&End) -> bool,
    ) -> impl Iterator<Item = usize> {
        let mut sorted = &self.by_channel[..];
        if let Some((lowest, skipped)) = self.round {
            let end = sorted.len().min((peer + 1).saturating_sub(lowest));
            sorted = &sorted[end.saturating_sub(skipped + 1)..end];
        }
        let start = sorted.partition_point(|&at| {
            let end = &self.in_order[at as usize];
            end.channel.0 < peer || end.channel.0 == peer && is_before(end)
        });
        let positions = sorted[start..].iter().map(|&at| at as usize);
        positions.take_while(move |&at| self.in_order[at].channel.0 == peer)
    }

    /// The ends of one channel meet the other side in order, so those that are alone come last.
    pub fn first_alone(&self, (peer, tag): Channel) -> Option<usize> {
        let is_before = |end: &End| (end.channel.1, end.progress == Progress::Alone) < (tag, true);
        self.with_peer(peer, is_before).next().filter(|&at| self.in_order[at].channel.1 == tag)
    }

    /// Lets an end start once its ports are free.
    pub fn offer(&mut self, at: usize, progress: Progress) {
        self.in_order[at].progress = progress;
        if self.in_order.len() > NARROW {
            self.offered.insert(self.in_order[at].channel.0);
        }
    }

    /// The first end that is `ready` and whose peer's port is free.
    pub fn first_startable(&self, free: &Peers, ready: impl Fn(Progress) -> bool) -> Option<usize> {
        let is_startable = |&at: &usize| {
            ready(self.in_order[at].progress) && free.contains(self.in_order[at].channel.0)
        };
        let (all, first) = (self.in_order.len(), self.started);
        if all <= NARROW {
            return (first..all).find(is_startable);
        }
        // In a step with thousands of messages few peers are free, and it is quicker to start from those.
        let first_with = |peer| self.with_peer(peer, |_| false).filter(is_startable).min();
        if self.round.is_some() {
            let next = self.in_order.get(first)?.channel.0;
            return [next, 0]
                .iter()
                .find_map(|&from| self.offered.common(free, from).find_map(first_with));
        }
        let near = all.min(first + NARROW * self.offered.common(free, 0).count());
        (first..near)
            .find(is_startable)
            .or_else(|| self.offered.common(free, 0).filter_map(first_with).min())
    }

    pub fn start(&mut self, at: usize) {
        self.in_order[at].progress = Progress::Started;
        while self.in_order.get(self.started).is_some_and(|end| end.progress == Progress::Started) {
            self.started += 1;
        }
        if self.round.is_some() {
            self.offered.remove(self.in_order[at].channel.0);
        }
    }
}

/// A set of participants.
#[derive(Default)]
pub struct Peers(Vec<u64>);

impl Peers {
    pub fn all(participants: usize) -> Self {
        Self(vec![u64::MAX; participants.div_ceil(64)])
    }

    #[inline(always)]
    pub fn contains(&self, participant: usize) -> bool {
        self.0[participant / 64] >> (participant % 64) & 1 == 1
    }

    /// Those from `first` up that are in both sets.
    fn common(&self, other: &Self, first: usize) -> impl Iterator<Item = usize> {
        let mut next = first;
        std::iter::from_fn(move || {
            loop {
                let word = (self.0.get(next / 64)? & other.0[next / 64]) >> (next % 64);
                if word != 0 {
                    next += word.trailing_zeros() as usize + 1;
                    return Some(next - 1);
                }
                next = (next | 63) + 1;
            }
        })
    }

    pub fn insert(&mut self, participant: usize) {
        if self.0.len() <= participant / 64 {
            self.0.resize(participant / 64 + 1, 0);
        }
        self.0[participant / 64] |= 1 << (participant % 64);
    }

    pub fn remove(&mut self, participant: usize) {
        if let Some(word) = self.0.get_mut(participant / 64) {
            *word &= !(1 << (participant % 64));
        }
    }
}
