use std::collections::BTreeMap;

/// Events in order of time, taken a whole moment at once.
///
/// Most events of a symmetric schedule share their time with the one before, and cost no search.
pub struct EventQueue<Event> {
    /// By the bits of the time, which sort as non-negative floats do.
    moments: BTreeMap<u64, Vec<Event>>,
    newest: (f64, Vec<Event>),
}

/// Times this close are one moment: they are the same sum, added in another order.
const SAME_MOMENT: f64 = 1e-13;

impl<Event> EventQueue<Event> {
    pub fn new() -> Self {
        Self { moments: BTreeMap::new(), newest: (0.0, Vec::new()) }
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
        let earliest = f64::from_bits(*self.moments.first_key_value()?.0);
        let latest = (earliest * (1.0 + SAME_MOMENT)).to_bits();
        let mut time = earliest;
        while let Some(moment) = self.moments.first_entry().filter(|moment| *moment.key() <= latest)
        {
            time = f64::from_bits(*moment.key());
            events.append(&mut moment.remove());
        }
        Some(time)
    }

    fn file_newest(&mut self) {
        let (time, events) = &mut self.newest;
        if !events.is_empty() {
            self.moments.entry(time.to_bits()).or_default().append(events);
        }
    }
}
