//! The links that limit a collective most, whichever algorithm runs.
//!
//! Both searches guess a time, try to send what must be sent within it, and on failing take the time
//! of the cut that stopped them (Dinkelbach's method). So each finds the tightest cut of its kind.

use super::residual::Residual;
use crate::base::error::Result;

/// A cut must be tighter by this factor to replace another.
const TIGHTER: f64 = 1.0 + 1e-9;

/// Some links, and how much must cross them.
#[derive(Clone, Default)]
pub struct Cut {
    /// The seats of each group of ranks. One group stands against all the other ranks.
    pub groups: Vec<Vec<usize>>,
    /// Whether the arcs lead into the groups, rather than out.
    pub is_inward: bool,
    pub arcs: Vec<usize>,
    /// The vectors that they must carry.
    pub vectors: f64,
    /// The sum of their rates.
    pub rate: f64,
}

impl Cut {
    /// The seconds for each byte of the vector.
    pub fn pace(&self) -> f64 {
        if self.vectors > 0.0 { self.vectors / self.rate } else { 0.0 }
    }

    fn tighten(&mut self, other: Self, graph: &mut Residual) -> bool {
        let is_tighter = other.pace() > self.pace() * TIGHTER;
        if is_tighter {
            graph.slow_to(other.pace().max(graph.pace));
            *self = other;
        }
        is_tighter
    }

    /// Each of the `sources` has an equal share of one vector, all of which must reach each of the `sinks`.
    pub fn of_spread(
        &mut self,
        graph: &mut Residual,
        seats: &[usize],
        sources: &[usize],
        sinks: &[usize],
    ) -> Result<()> {
        graph.empty(seats, 0.0);
        let (mut senders, share) = (sources, 1.0 / sources.len() as f64);
        for (at, &sink) in sinks.iter().enumerate() {
            let each = 1.0 / senders.len() as f64;
            graph.room[sink] = 1.0;
            for &sender in senders.iter().filter(|&&sender| sender != sink) {
                let mut amount = each;
                while let Some(left) = graph.push(&[sender], amount)? {
                    let (mut arcs, mut near) = (Vec::new(), seats.to_vec());
                    near.retain(|&seat| graph.has_reached(seat));
                    let inside = sources.iter().filter(|&&source| graph.has_reached(source));
                    let (vectors, rate) = (inside.count() as f64 * share, graph.border(&mut arcs));
                    let is_inward = graph.turn == 1;
                    let cut = Self { groups: vec![near], is_inward, arcs, vectors, rate };
                    if !self.tighten(cut, graph) {
                        break;
                    }
                    amount = left;
                }
                if graph.is_spent() {
                    return Ok(());
                }
            }
            // What has arrived here goes on to the next, which is less work than starting again.
            (graph.room[sink], senders) = (0.0, &sinks[at..=at]);
        }
        Ok(())
    }

    /// However the ranks are put in k groups, each element must pass between them `trips` × (k − 1) times.
    pub fn of_partition(
        &mut self,
        graph: &mut Residual,
        seats: &[usize],
        trips: f64,
    ) -> Result<()> {
        let mut groups: Vec<Vec<usize>> = seats.iter().map(|&seat| vec![seat]).collect();
        for round in 0.. {
            graph.empty(seats, f64::INFINITY);
            let (mut arcs, mut rate) = (Vec::new(), 0.0);
            for group in &groups {
                group.iter().for_each(|&seat| graph.room[seat] = 0.0);
                graph.push(group, f64::INFINITY)?;
                rate += graph.border(&mut arcs);
                group.iter().for_each(|&seat| graph.room[seat] = f64::INFINITY);
            }
            let vectors = trips * (groups.len() - 1) as f64;
            let cut = Self { groups, is_inward: graph.turn == 1, arcs, vectors, rate };
            if !self.tighten(cut, graph) && round > 0 || graph.is_spent() {
                break;
            }
            groups = weakest_groups(graph, seats, trips)?;
        }
        Ok(())
    }
}

/// The groups whose links fall shortest of `trips` vectors each, in the graph's time. This is Cunningham's
/// greedy method: each rank in turn sends all it can, and joins the ranks behind the cut that stops it.
fn weakest_groups(graph: &mut Residual, seats: &[usize], trips: f64) -> Result<Vec<Vec<usize>>> {
    graph.empty(seats, f64::INFINITY);
    let mut leaders = vec![usize::MAX; graph.room.len()];
    // A switch lists its first ranks first, and so finds one that has not had its turn at once.
    for &seat in seats.iter().rev() {
        (graph.room[seat], leaders[seat]) = (0.0, seat);
        graph.push(&[seat], f64::INFINITY)?;
        for &vertex in &graph.reached {
            let mut member = vertex;
            while let Some(leader) = leaders.get_mut(member).filter(|leader| **leader != usize::MAX)
            {
                member = std::mem::replace(leader, seat);
                if member == seat {
                    break;
                }
            }
        }
        graph.room[seat] = trips;
    }
    // A rank's leader came after it, so has its group by now.
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &seat in seats {
        let at = if leaders[seat] == seat { groups.len() } else { leaders[leaders[seat]] };
        groups.resize(groups.len().max(at + 1), Vec::new());
        groups[at].push(seat);
        leaders[seat] = at;
    }
    Ok(groups)
}
