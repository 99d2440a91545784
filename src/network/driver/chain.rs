use crate::network::Parts;

/// The chain of events that ends at some moment. Each event hands it on, so no history is kept.
#[derive(Clone, Copy, Default)]
pub struct Chain {
    pub parts: Parts,
    /// The participant that it starts at.
    pub origin: u32,
    /// Its last point in the timeline's record.
    pub point: u32,
    /// The last slowed link that held it up, and the time that it has spent on such links.
    pub slowed: (u32, f32),
    /// The links' delays that its messages have met, and the bytes in those messages.
    pub delays: f32,
    pub bytes: f32,
}

impl Chain {
    /// Field by field, because a copy of the whole is a call in wasm.
    #[inline(always)]
    pub fn set(&mut self, other: &Self) {
        let (own, parts) = (&mut self.parts, &other.parts);
        (own.late, own.startup, own.transfer) = (parts.late, parts.startup, parts.transfer);
        (own.contention, own.combining) = (parts.contention, parts.combining);
        (self.origin, self.point, self.slowed) = (other.origin, other.point, other.slowed);
        (self.delays, self.bytes) = (other.delays, other.bytes);
    }

    /// Itself times `sign`, and then some further events.
    pub fn then(&self, sign: f32, more: &Self) -> Self {
        let (own, parts, times) = (&self.parts, &more.parts, f64::from(sign));
        let slowed = if more.slowed.1 > 0.0 { more.slowed.0 } else { self.slowed.0 };
        Self {
            parts: Parts {
                late: times * own.late + parts.late,
                startup: times * own.startup + parts.startup,
                transfer: times * own.transfer + parts.transfer,
                contention: times * own.contention + parts.contention,
                combining: times * own.combining + parts.combining,
            },
            slowed: (slowed, sign * self.slowed.1 + more.slowed.1),
            delays: sign * self.delays + more.delays,
            bytes: sign * self.bytes + more.bytes,
            ..*self
        }
    }
}
