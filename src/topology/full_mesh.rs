use super::{Diagram, ENDPOINTS, Facts, Generator, Room, Topology, Way, parts, places};

pub static FULL_MESH: Generator = Generator {
    name: "full-mesh",
    title: static_msg!("a full mesh"),
    family: static_msg!("Simple"),
    idea: description!("Every pair of ranks has a cable of its own."),
    options: &[ENDPOINTS],
    for_the_stage: ("", 1),
    build: |wanted, options| {
        Ok(Box::new(FullMesh(parts(options, ENDPOINTS.name)?.unwrap_or(wanted))))
    },
};

struct FullMesh(usize);

impl Topology for FullMesh {
    fn endpoints(&self) -> usize {
        self.0
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        (0..self.0).flat_map(|low| (low + 1..self.0).map(move |high| [low, high])).collect()
    }

    fn route(&self, from: usize, to: usize, _: Way, stops: &mut Vec<usize>) {
        stops.extend_from_slice(&[from, to]);
    }

    fn facts(&self) -> Facts {
        let count = self.0 as u64;
        Facts {
            links: count * (count - 1) / 2,
            diameter: usize::from(count > 1),
            bisection: Some(count / 2 * count.div_ceil(2)),
        }
    }

    fn diagram(&self, room: Room) -> Diagram {
        let places = if self.0 <= 4 {
            places::perimeter(self.0, room.aspect.min(2.0))
        } else {
            places::ellipse(self.0)
        };
        Diagram::of(places).shaped(room, 1.0, 1.3)
    }
}
