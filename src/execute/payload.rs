use crate::data::Block;

/// The size of the pieces that a payload outside our memory is read in. They stay in the cache.
pub const TILE_BYTES: usize = 32 << 10;

/// The bytes of a message: in our own memory, or in a buffer that a Worker can hand over.
pub trait Payload: std::any::Any {
    /// The bytes that it has room for.
    fn capacity(&self) -> usize;

    /// Copies `bytes` in at `offset`.
    fn write(&mut self, offset: usize, bytes: &[u8]);

    /// Fills `bytes` from `offset`.
    fn read(&self, offset: usize, bytes: &mut [u8]);

    /// As many bytes from `offset` as `tile` has: in place if they can be, else copied into `tile`.
    fn peek<'a>(&'a self, offset: usize, tile: &'a mut [u8]) -> &'a [u8] {
        self.read(offset, tile);
        tile
    }
}

/// Makes a payload with room for a number of bytes.
pub type NewPayload = fn(usize) -> Box<dyn Payload>;

/// A payload in our own memory.
pub fn block_payload(bytes: usize) -> Box<dyn Payload> {
    Box::new(Block::zeroed(bytes))
}

impl Payload for Block {
    fn capacity(&self) -> usize {
        self.len()
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) {
        self[offset..offset + bytes.len()].copy_from_slice(bytes);
    }

    fn read(&self, offset: usize, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self[offset..offset + bytes.len()]);
    }

    fn peek<'a>(&'a self, offset: usize, tile: &'a mut [u8]) -> &'a [u8] {
        &self[offset..offset + tile.len()]
    }
}

/// Payloads that were received and can be sent on. Allocating costs far more than filling.
pub struct PayloadPool {
    new_payload: NewPayload,
    payloads: Vec<Box<dyn Payload>>,
}

impl PayloadPool {
    const MOST: usize = 4;

    pub fn new(new_payload: NewPayload) -> Self {
        Self { new_payload, payloads: Vec::new() }
    }

    pub fn take(&mut self, bytes: usize) -> Box<dyn Payload> {
        let fitting = (0..self.payloads.len()).filter(|&at| self.payloads[at].capacity() >= bytes);
        match fitting.min_by_key(|&at| self.payloads[at].capacity()) {
            Some(at) => self.payloads.swap_remove(at),
            // A little over, so that it also fits the slightly longer chunks of an uneven split.
            None => (self.new_payload)(bytes + 64),
        }
    }

    pub fn put(&mut self, payload: Box<dyn Payload>) {
        if self.payloads.len() < Self::MOST {
            self.payloads.push(payload);
        }
    }

    pub fn clear(&mut self) {
        self.payloads.clear();
    }
}
