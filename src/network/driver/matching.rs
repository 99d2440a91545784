//! Pairs sends with receives, first in, first out per sender, receiver and tag.

use crate::base::table::{Table, key};

pub const NOBODY: u32 = u32::MAX;

/// A message, from when its first end is posted until it has arrived and has both.
#[derive(Clone, Copy)]
pub struct Message {
    /// The lane that sends it, and the lane that receives it.
    pub lanes: [u32; 2],
    pub has_arrived: bool,
    /// The next in its channel's queue, which is a circle.
    next: u32,
}

pub const SENDER: usize = 0;
pub const RECEIVER: usize = 1;

pub struct Matching {
    pub messages: Vec<Message>,
    free: Vec<u32>,
    inboxes: Vec<Inbox>,
    /// The newest waiting message of each channel that did not fit its inbox.
    overflow: Table,
}

/// Most receivers wait on one channel at a time, which then needs no hashing.
#[derive(Clone, Copy)]
struct Inbox {
    channel: u64,
    newest: u32,
    overflowed: u32,
}

impl Matching {
    pub fn new(participants: usize) -> Self {
        let inboxes = vec![Inbox { channel: 0, newest: NOBODY, overflowed: 0 }; participants];
        Self { messages: Vec::new(), free: Vec::new(), inboxes, overflow: Table::default() }
    }

    /// Posts one end of a message for a lane, and gives the message.
    #[inline(always)]
    pub fn post(&mut self, (from, to, tag): (usize, usize, usize), side: usize, lane: u32) -> u32 {
        let (channel, inbox) = (key(from, to, tag), &mut self.inboxes[to]);
        match self.messages.get_mut(inbox.newest as usize) {
            None if inbox.overflowed == 0 => {
                if let Some(index) = self.free.pop() {
                    let lanes = if side == SENDER { [lane, NOBODY] } else { [NOBODY, lane] };
                    self.messages[index as usize] =
                        Message { lanes, has_arrived: false, next: index };
                    (inbox.channel, inbox.newest) = (channel, index);
                    return index;
                }
            }
            Some(only)
                if inbox.channel == channel
                    && only.next == inbox.newest
                    && only.lanes[side] == NOBODY =>
            {
                only.lanes[side] = lane;
                return std::mem::replace(&mut inbox.newest, NOBODY);
            }
            _ => {}
        }
        self.post_among_others(channel, to, side, lane)
    }

    #[inline(never)]
    fn post_among_others(&mut self, channel: u64, to: usize, side: usize, lane: u32) -> u32 {
        let inbox = self.inboxes[to];
        let is_near = inbox.newest != NOBODY && inbox.channel == channel;
        let newest = match inbox.overflowed {
            _ if is_near => inbox.newest,
            0 => NOBODY,
            _ => self.overflow.get(&channel).copied().unwrap_or(NOBODY),
        };
        let (message, last) = self.join_queue(newest, side, lane);
        self.messages[message as usize].lanes[side] = lane;
        let inbox = &mut self.inboxes[to];
        if is_near || (newest == NOBODY && inbox.newest == NOBODY) {
            (inbox.channel, inbox.newest) = (channel, last);
        } else if last == NOBODY {
            inbox.overflowed -= 1;
            self.overflow.remove(&channel);
        } else if last != newest {
            inbox.overflowed += u32::from(newest == NOBODY);
            self.overflow.insert(channel, last);
        }
        message
    }

    /// Takes the oldest of a queue of other ends, or else adds to the queue. Gives that message, and the queue's newest.
    fn join_queue(&mut self, newest: u32, side: usize, lane: u32) -> (u32, u32) {
        let last = self.messages.get(newest as usize).copied();
        if let Some(Message { next: oldest, lanes, .. }) = last
            && lanes[side] == NOBODY
        {
            self.messages[newest as usize].next = self.messages[oldest as usize].next;
            return (oldest, if oldest == newest { NOBODY } else { newest });
        }
        let index = self.free.pop().unwrap_or(self.messages.len() as u32);
        let mut message = Message {
            lanes: [NOBODY; 2],
            has_arrived: false,
            next: last.map_or(index, |last| last.next),
        };
        message.lanes[side] = lane;
        match self.messages.get_mut(index as usize) {
            Some(slot) => *slot = message,
            None => self.messages.push(message),
        }
        if last.is_some() {
            self.messages[newest as usize].next = index;
        }
        (index, index)
    }

    #[inline(always)]
    pub fn release(&mut self, message: u32) {
        self.free.push(message);
    }
}
