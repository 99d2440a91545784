//! The one kind of hash table, since each further kind adds its own code to the download.

/// Positions by key.
pub type Table = rustc_hash::FxHashMap<u64, u32>;

/// The key of two vertices or participants, and a tag or a card.
#[inline(always)]
pub fn key(from: usize, to: usize, tag: usize) -> u64 {
    (tag as u64) << 48 | (from as u64) << 24 | to as u64
}

/// Values by key.
pub struct Map<Value> {
    positions: Table,
    values: Vec<Value>,
}

impl<Value> Default for Map<Value> {
    fn default() -> Self {
        Self { positions: Table::default(), values: Vec::new() }
    }
}

impl<Value> Map<Value> {
    pub fn get(&self, key: u64) -> Option<&Value> {
        self.positions.get(&key).map(|&at| &self.values[at as usize])
    }

    pub fn entry(&mut self, key: u64, new: impl FnOnce() -> Value) -> &mut Value {
        let at = position(&mut self.positions, key, self.values.len());
        if at == self.values.len() {
            self.values.push(new());
        }
        &mut self.values[at]
    }
}

/// The position under a key, which is `new` if it had none.
#[inline(never)]
pub fn position(table: &mut Table, key: u64, new: usize) -> usize {
    *table.entry(key).or_insert(new as u32) as usize
}

/// A first-in, first-out queue for each key. An empty one takes no room.
pub struct Queues<Value> {
    /// Each queue's newest node, whose next is its oldest.
    newest: Table,
    nodes: Vec<(Option<Value>, u32)>,
    free: Vec<u32>,
}

impl<Value> Default for Queues<Value> {
    fn default() -> Self {
        Self { newest: Table::default(), nodes: Vec::new(), free: Vec::new() }
    }
}

impl<Value> Queues<Value> {
    pub fn push(&mut self, key: u64, value: Value) {
        let node = self.free.pop().unwrap_or_else(|| {
            self.nodes.push((None, 0));
            self.nodes.len() as u32 - 1
        });
        let before = self.newest.insert(key, node);
        let oldest = before
            .map_or(node, |before| std::mem::replace(&mut self.nodes[before as usize].1, node));
        self.nodes[node as usize] = (Some(value), oldest);
    }

    pub fn peek(&self, key: u64) -> Option<&Value> {
        let oldest = self.nodes[*self.newest.get(&key)? as usize].1;
        self.nodes[oldest as usize].0.as_ref()
    }

    pub fn pop(&mut self, key: u64) -> Option<Value> {
        let newest = *self.newest.get(&key)?;
        let oldest = self.nodes[newest as usize].1;
        self.nodes[newest as usize].1 = self.nodes[oldest as usize].1;
        if oldest == newest {
            self.newest.remove(&key);
        }
        self.free.push(oldest);
        self.nodes[oldest as usize].0.take()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.nodes.iter().filter_map(|(value, _)| value.as_ref())
    }
}
