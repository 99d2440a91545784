//! α occupies a port: each link starts one message per α for its sender, and hands one per α to its receiver.

/// A port that is free this soon is free now: the two times are one sum, added in another order.
const SAME_MOMENT: f64 = 1.0 + 1e-13;

/// The link of a message that needs no port.
pub const NO_LINK: u32 = u32::MAX;

pub struct Ports {
    alpha: f64,
    /// For each link, when the port at each end is next free.
    free_at: Vec<[f64; 2]>,
}

impl Ports {
    pub fn new(alpha: f64) -> Self {
        Self { alpha, free_at: Vec::new() }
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
