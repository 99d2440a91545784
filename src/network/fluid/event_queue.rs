//! When each flow's delay or draining ends.

use super::heap::Heap;

/// Recent times that are remembered, as a power of two.
const RECENT_BITS: u32 = 8;

/// Items that were filed under one time. They are one entry of the heap.
#[derive(Default)]
struct Bucket {
    /// Not a number once it is empty.
    time: f64,
    items: Vec<u32>,
}

/// Most events share their time with others and never move, so they go into buckets. One that has
/// moved once will move again, and gets an entry of its own. The heap's odd items are buckets.
pub struct EventQueue {
    heap: Heap,
    buckets: Vec<Bucket>,
    free: Vec<u32>,
    /// A bucket for each hash of a time.
    recent: Vec<u32>,
    /// The bucket that each item is in, if it has not moved since.
    filed_in: Vec<u32>,
}

const NOWHERE: u32 = u32::MAX;

impl Default for EventQueue {
    fn default() -> Self {
        let recent = vec![NOWHERE; 1 << RECENT_BITS];
        Self {
            heap: Heap::default(),
            buckets: Vec::new(),
            free: Vec::new(),
            recent,
            filed_in: Vec::new(),
        }
    }
}

impl EventQueue {
    #[inline(always)]
    pub fn next_time(&self) -> Option<f64> {
        self.heap.least()
    }

    /// Adds an item, or files again one that has not been shifted. Items are numbered from 0 without gaps.
    #[inline(always)]
    pub fn add(&mut self, item: u32, time: f64) {
        let slot =
            (time.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS)) as usize;
        if self.buckets.get(self.recent[slot] as usize).is_none_or(|bucket| bucket.time != time) {
            self.recent[slot] = self.open_bucket(time);
        }
        let bucket = self.recent[slot];
        self.buckets[bucket as usize].items.push(item);
        match self.filed_in.get_mut(item as usize) {
            Some(filed_in) => *filed_in = bucket,
            None => self.filed_in.push(bucket),
        }
    }

    fn open_bucket(&mut self, time: f64) -> u32 {
        let bucket = self.free.pop().unwrap_or_else(|| {
            self.buckets.push(Bucket::default());
            self.buckets.len() as u32 - 1
        });
        self.buckets[bucket as usize].time = time;
        self.heap.set(2 * bucket + 1, time);
        bucket
    }

    pub fn shift(&mut self, item: u32, time: f64) {
        self.filed_in[item as usize] = NOWHERE;
        self.heap.set(2 * item, time);
    }

    pub fn remove(&mut self, item: u32) {
        self.shift(item, f64::NEG_INFINITY);
        self.heap.pop(f64::NEG_INFINITY);
    }

    /// Moves the items that are due by `limit` into `due`.
    pub fn take(&mut self, limit: f64, due: &mut Vec<u32>) {
        while let Some(entry) = self.heap.pop(limit) {
            if entry % 2 == 0 {
                due.push(entry / 2);
                continue;
            }
            let bucket = &mut self.buckets[entry as usize / 2];
            for &item in &bucket.items {
                if self.filed_in[item as usize] == entry / 2 {
                    self.filed_in[item as usize] = NOWHERE;
                    due.push(item);
                }
            }
            bucket.items.clear();
            bucket.time = f64::NAN;
            self.free.push(entry / 2);
        }
    }
}
