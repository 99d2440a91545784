//! The buckets that PyTorch's DistributedDataParallel has once it has seen the order of the gradients.

/// A small first bucket gets the network going early.
const FIRST: u64 = 1 << 20;
/// The size at which any later bucket is sent, unless one is given.
pub const USUAL_BUCKET: u64 = 25 << 20;

/// A bucket closes once it holds at least its cap, and no tensor is split.
pub struct Buckets {
    cap: Option<u64>,
    held: u64,
    /// The bytes of each closed bucket.
    pub closed: Vec<u64>,
}

impl Buckets {
    /// A `cap` that is given applies to the first bucket too.
    pub fn new(cap: Option<u64>) -> Self {
        Self { cap, held: 0, closed: Vec::new() }
    }

    /// Adds a gradient, and gives the bytes of the bucket that it closes, if it closes one.
    pub fn add(&mut self, bytes: u64, is_last: bool) -> Option<u64> {
        let cap = self.cap.unwrap_or(if self.closed.is_empty() { FIRST } else { USUAL_BUCKET });
        self.held += bytes;
        (self.held > 0 && (self.held >= cap || is_last)).then(|| {
            self.closed.push(self.held);
            std::mem::take(&mut self.held)
        })
    }
}
