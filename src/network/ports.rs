//! α occupies a port: each link starts one message per α for its sender, and hands one per α to its receiver.

/// A port that is free this soon is free now: the two times are one sum, added in another order.
const SAME_MOMENT: f64 = 1.0 + 1e-13;

/// A step with no more sends than this starts each at its very turn.
const FEW_SENDS: usize = 32;
/// A batch's turns last no more than this share of the time that the step's sends take to drain.
const BATCH_SHARE: f64 = 0.01;

/// The link of a message that needs no port.
pub const NO_LINK: u32 = u32::MAX;

pub struct Ports {
    alpha: f64,
    /// For each link, when the port at each end is next free.
    pub free_at: Vec<[f64; 2]>,
}

impl Ports {
    pub fn new(alpha: f64) -> Self {
        Self { alpha, free_at: Vec::new() }
    }

    /// When a message of a step with many sends begins to drain, given its `wait` and what it takes alone.
    ///
    /// Each new flow changes the rate of all on its link, so thousands that join one by one take the
    /// square of that in work. Those that would only queue up on the link join it in batches.
    #[inline(always)]
    pub fn batched(&self, wait: f64, transfer: f64, sends: usize) -> f64 {
        if sends <= FEW_SENDS || wait == 0.0 || transfer < self.alpha {
            return wait;
        }
        let turns = (BATCH_SHARE * sends as f64 * transfer / self.alpha) as u64;
        let batch = 1 << turns.max(1).ilog2();
        let turn = (wait / self.alpha + 0.5) as u64;
        wait.min((turn - turn % batch) as f64 * self.alpha)
    }

    /// Books the next turn at one end of a link, and gives the wait for it.
    #[inline(always)]
    pub fn book(&mut self, link: u32, side: usize, now: f64) -> f64 {
        if link == NO_LINK {
            return 0.0;
        }
        if link as usize >= self.free_at.len() {
            self.free_at.resize(link as usize + 1, [0.0; 2]);
        }
        let free_at = &mut self.free_at[link as usize][side];
        let turn = if *free_at > now * SAME_MOMENT { *free_at } else { now };
        *free_at = turn + self.alpha;
        turn - now
    }
}
