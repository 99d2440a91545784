//! The two ends of the messages in a step, as they find each other.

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
        self.by_channel.sort_unstable_by_key(|&at| (self.in_order[at as usize].channel, at));
        self.started = 0;
    }

    pub fn first_alone(&self, channel: Channel) -> Option<usize> {
        let first =
            self.by_channel.partition_point(|&at| self.in_order[at as usize].channel < channel);
        (self.by_channel[first..].iter().map(|&at| at as usize))
            .take_while(|&at| self.in_order[at].channel == channel)
            .find(|&at| self.in_order[at].progress == Progress::Alone)
    }

    pub fn start(&mut self, at: usize) {
        self.in_order[at].progress = Progress::Started;
        while self.in_order.get(self.started).is_some_and(|end| end.progress == Progress::Started) {
            self.started += 1;
        }
    }
}
