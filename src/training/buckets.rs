//! The buckets that PyTorch's DistributedDataParallel has once it has seen the order of the gradients.

/// A small first bucket gets the network going early.
const FIRST: u64 = 1 << 20;
/// The size at which any later bucket is sent, unless one is given.
const USUAL_BUCKET: u64 = 25 << 20;

/// The sizes at which the first bucket and any later one are sent. A `cap` that is given applies to both.
pub fn caps(cap: Option<u64>) -> [u64; 2] {
    cap.map_or([FIRST, USUAL_BUCKET], |cap| [cap; 2])
}

/// A bucket closes once it holds at least its cap, and no tensor is split.
pub struct Buckets {
    caps: [u64; 2],
    held: u64,
    /// The bytes of each closed bucket.
    pub closed: Vec<u64>,
}

impl Buckets {
    pub fn new(cap: Option<u64>) -> Self {
        Self { caps: caps(cap), held: 0, closed: Vec::new() }
    }

    /// Adds a gradient, and gives the bytes of the bucket that it closes, if it closes one.
    pub fn add(&mut self, bytes: u64, is_last: bool) -> Option<u64> {
        let cap = self.caps[self.closed.len().min(1)];
        self.held += bytes;
        (self.held > 0 && (self.held >= cap || is_last)).then(|| {
            self.closed.push(self.held);
            std::mem::take(&mut self.held)
        })
    }
}
