use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Events in order of time, taken a whole moment at once.
///
/// Most events of a symmetric schedule share their time with the one before, and cost no search.
pub struct EventQueue<Event> {
    /// `(time, number, bucket)` for each run of events. The bits of the times sort as non-negative floats do.
    runs: BinaryHeap<Reverse<(u64, u64, usize)>>,
    filed: u64,
    buckets: Vec<Vec<Event>>,
    free: Vec<usize>,
    newest: (f64, Vec<Event>),
}

/// Times this close are one moment: they are the same sum, added in another order.
const SAME_MOMENT: f64 = 1e-13;

impl<Event> EventQueue<Event> {
    pub fn new() -> Self {
        let newest = (0.0, Vec::new());
        Self { runs: BinaryHeap::new(), filed: 0, buckets: Vec::new(), free: Vec::new(), newest }
    }

    pub fn add(&mut self, time: f64, event: Event) {
        if time != self.newest.0 {
            self.file_newest();
            self.newest.0 = time;
        }
        self.newest.1.push(event);
    }

    /// Moves the events of the earliest moment into `events`, and returns its time.
    pub fn next(&mut self, events: &mut Vec<Event>) -> Option<f64> {
        self.file_newest();
        let mut time = f64::from_bits(self.runs.peek()?.0.0);
        let latest = (time * (1.0 + SAME_MOMENT)).to_bits();
        while let Some(&Reverse((bits, _, bucket))) =
            self.runs.peek().filter(|run| run.0.0 <= latest)
        {
            self.runs.pop();
            time = f64::from_bits(bits);
            events.append(&mut self.buckets[bucket]);
            self.free.push(bucket);
        }
        Some(time)
    }

    fn file_newest(&mut self) {
        if self.newest.1.is_empty() {
            return;
        }
        let bucket = self.free.pop().unwrap_or_else(|| {
            self.buckets.push(Vec::new());
            self.buckets.len() - 1
        });
        std::mem::swap(&mut self.buckets[bucket], &mut self.newest.1);
        self.runs.push(Reverse((self.newest.0.to_bits(), self.filed, bucket)));
        self.filed += 1;
    }
}
