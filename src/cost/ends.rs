//! The two ends of the messages in a step, as they find each other and free ports.

use crate::base::compact;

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
        self.started = 0;
    }

    /// The positions of the ends whose channels are from `first` to `last`.
    fn between(&self, first: Channel, last: Channel) -> impl Iterator<Item = usize> {
        let start =
            self.by_channel.partition_point(|&at| self.in_order[at as usize].channel < first);
        self.by_channel[start..]
            .iter()
            .map(|&at| at as usize)
            .take_while(move |&at| self.in_order[at].channel <= last)
    }

    pub fn first_alone(&self, channel: Channel) -> Option<usize> {
        self.between(channel, channel).find(|&at| self.in_order[at].progress == Progress::Alone)
    }

    /// The first end that is `ready` and whose peer's port is free.
    pub fn first_startable(
        &self,
        peers: &FreePorts,
        ready: impl Fn(Progress) -> bool,
    ) -> Option<usize> {
        let is_startable = |&at: &usize| {
            ready(self.in_order[at].progress) && peers.contains(self.in_order[at].channel.0)
        };
        // In a step with thousands of messages few ports are free, and it is quicker to start from those.
        let near = self.in_order.len().min(self.started + 4 * peers.free.len());
        (self.started..near).find(is_startable).or_else(|| {
            let free = peers.free.iter().take_while(|_| near < self.in_order.len());
            free.flat_map(|&peer| self.between((peer, 0), (peer, usize::MAX)))
                .filter(is_startable)
                .min()
        })
    }

    pub fn start(&mut self, at: usize) {
        self.in_order[at].progress = Progress::Started;
        while self.in_order.get(self.started).is_some_and(|end| end.progress == Progress::Started) {
            self.started += 1;
        }
    }
}

/// The participants whose send ports, or whose receive ports, are free.
pub struct FreePorts {
    free: Vec<usize>,
    /// Where each participant is in `free`.
    places: Vec<Option<usize>>,
}

impl FreePorts {
    pub fn all(participants: usize) -> Self {
        Self { free: (0..participants).collect(), places: (0..participants).map(Some).collect() }
    }

    pub fn contains(&self, participant: usize) -> bool {
        self.places[participant].is_some()
    }

    pub fn occupy(&mut self, participant: usize) {
        if let Some(place) = self.places[participant].take() {
            self.free.swap_remove(place);
            if let Some(&moved) = self.free.get(place) {
                self.places[moved] = Some(place);
            }
        }
    }

    pub fn release(&mut self, participant: usize) {
        self.places[participant] = Some(self.free.len());
        self.free.push(participant);
    }
}
