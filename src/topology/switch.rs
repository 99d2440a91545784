use super::elevation::Elevation;
use super::{Diagram, ENDPOINTS, Facts, Generator, Room, Tier, Topology, Way, parts, places};

pub static SWITCH: Generator = Generator {
    name: "switch",
    title: static_msg!("a switch"),
    family: static_msg!("Simple"),
    idea: description!("Every rank has one cable to a switch that never blocks."),
    options: &[ENDPOINTS],
    for_the_stage: ("", 1),
    build: |wanted, options| {
        Ok(Box::new(Switch(parts(options, ENDPOINTS.name)?.unwrap_or(wanted))))
    },
};

pub struct Switch(pub usize);

impl Topology for Switch {
    fn endpoints(&self) -> usize {
        self.0
    }

    fn switches(&self) -> Vec<(&'static str, usize)> {
        vec![("sw", 1)]
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        (0..self.0).map(|endpoint| [endpoint, self.0]).collect()
    }

    fn route(&self, from: usize, to: usize, _: Way, stops: &mut Vec<usize>) {
        stops.extend_from_slice(&[from, self.0, to]);
    }

    fn facts(&self) -> Facts {
        let (links, diameter) = (self.0 as u64, if self.0 > 1 { 2 } else { 0 });
        Facts { links, diameter, bisection: Some(links / 2) }
    }

    fn diagram(&self, room: Room) -> Diagram {
        if room.marks.is_none() && self.0 > 1 {
            // Cards have the most room round the edge.
            return Diagram::of(
                [places::perimeter(self.0, room.aspect), vec![[0.5, 0.5]]].concat(),
            );
        }
        let mut elevation = Elevation::new(self.0, 1, room);
        elevation.tier(1, 0.0, false).bus();
        elevation.diagram
    }

    fn tiers(&self) -> Vec<Tier> {
        vec![Tier::top(self.0, 1)]
    }
}
