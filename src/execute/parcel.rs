use crate::data::Block;

/// The size of the pieces that a parcel outside our memory is read in. They stay in the cache.
pub const TILE_BYTES: usize = 32 << 10;

/// The bytes of a message: in our own memory, or in a buffer that a Worker can hand over.
pub trait Parcel: std::any::Any {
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

/// Makes a parcel with room for a number of bytes.
pub type NewParcel = fn(usize) -> Box<dyn Parcel>;

/// A parcel in our own memory.
pub fn block_parcel(bytes: usize) -> Box<dyn Parcel> {
    Box::new(Block::zeroed(bytes))
}

impl Parcel for Block {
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

/// Parcels that were received and can be sent on. Allocating costs far more than filling.
pub struct Spares {
    new_parcel: NewParcel,
    parcels: Vec<Box<dyn Parcel>>,
}

impl Spares {
    const MOST: usize = 4;

    pub fn new(new_parcel: NewParcel) -> Self {
        Self { new_parcel, parcels: Vec::new() }
    }

    pub fn take(&mut self, bytes: usize) -> Box<dyn Parcel> {
        let fitting = (0..self.parcels.len()).filter(|&at| self.parcels[at].capacity() >= bytes);
        match fitting.min_by_key(|&at| self.parcels[at].capacity()) {
            Some(at) => self.parcels.swap_remove(at),
            // A little over, so that it also fits the slightly longer chunks of an uneven split.
            None => (self.new_parcel)(bytes + 64),
        }
    }

    pub fn put(&mut self, parcel: Box<dyn Parcel>) {
        if self.parcels.len() < Self::MOST {
            self.parcels.push(parcel);
        }
    }

    pub fn clear(&mut self) {
        self.parcels.clear();
    }
}
