use super::Setup;
use super::halves::{self, HALVES};
use super::locality::{self, PORTS};
use super::ring::Rings;
use super::{Algorithm, Plan};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::options::Setting;
use crate::schedule::{Collective, Owners, Phase, Schedule, Split, Teams};
use crate::topology::{SIZE, squarest};

letters!(C, H);

pub static TORUS: Algorithm = Algorithm {
    name: "torus",
    title: static_msg!("Torus rings"),
    family: static_msg!("Shaped to the network"),
    idea: description!(
        "Rings reduce-scatter along the rows, then along the columns on the part that is left, and allgather \
           in reverse. It sends as little as one ring, only to neighbours, and in far fewer steps."
    ),
    aliases: &[static_msg!("bucket"), static_msg!("per-dimension ring"), static_msg!("2D ring")],
    users: description!("ASTRA-sim, for any network with dimensions"),
    source: description!("ASTRA-sim's multi-dimensional collectives"),
    collectives: HALVES,
    options: &[
        Setting { default: static_msg!("the topology's, else as square as can be"), ..SIZE },
        PORTS,
    ],
    at_home_on: &["torus", "mesh", "hypercube"],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let ranks = setup.ranks;
    let (mut axes, places) = match setup.options.axes(SIZE.name)? {
        Some(axes) => (axes, Vec::from_iter(0..ranks)),
        None => {
            locality::grid(setup)?.unwrap_or_else(|| (squarest(ranks), Vec::from_iter(0..ranks)))
        }
    };
    if axes.iter().fold(1usize, |product, &axis| product.saturating_mul(axis)) != ranks {
        let why = msg!(
            "the axes of size must multiply to the {0} ranks. Change them, or leave size out.",
            ranks
        );
        return Err(Error::conflict("algorithm", why));
    }
    axes.retain(|&axis| axis > 1);
    let slices = locality::slices(setup, axes.len());
    let (collective, count) = (setup.collective, slices.len());
    let grid = Grid { collective, axes, places, slices: count };
    let (outer, inner, scattered_chunks) = match collective {
        Collective::Allreduce => (count, ranks, 0),
        _ => (ranks, count, count as u64 * ranks as u64 * (ranks as u64 - 1)),
    };
    let schedule = Schedule {
        lanes: slices.iter().enumerate().map(|(slice, &start)| grid.lane(slice, start)).collect(),
        scattered_chunks,
        ..Schedule::new(ranks, Split::nested([Split::Even(outer), Split::Even(inner)])?, vec![])
    };
    let mut formula = halves::formula(collective, if count > 1 { C * H } else { H.into() }).with(
        H,
        grid.axes.iter().map(|axis| axis - 1).sum(),
        msg!("the sum of the axes' lengths, each minus one"),
    );
    if grid.slices > 1 {
        formula = formula
            .with(C, grid.slices, msg!("the slices, which share one port"))
            .bound_if(setup.hardware.gamma > 0.0);
    }
    Ok(Plan::new(&TORUS, schedule, formula))
}

struct Grid {
    collective: Collective,
    axes: Vec<usize>,
    /// The rank at each place.
    places: Vec<usize>,
    slices: usize,
}

impl Grid {
    fn lane(&self, slice: usize, (first_axis, is_down): (usize, bool)) -> Vec<Phase> {
        let (ranks, is_whole) = (self.places.len(), self.collective == Collective::Allreduce);
        // Each place's part starts as the whole slice, and narrows with each axis.
        let (mut starts, mut width) =
            (vec![if is_whole { slice * ranks } else { 0 }; ranks], ranks);
        let (mut there, mut back) = (Vec::new(), Vec::new());
        for axis in (first_axis..self.axes.len()).chain(0..first_axis) {
            let (length, stride) = (self.axes[axis], self.axes[..axis].iter().product::<usize>());
            let (mut members, mut parts) = (Vec::new(), Vec::new());
            for first in (0..ranks).filter(|place| place / stride % length == 0) {
                parts.push(starts[first]);
                for at in 0..length {
                    members.push(self.places[first + at * stride]);
                    starts[first + at * stride] += at * (width / length);
                }
            }
            let (teams, share) =
                (Teams::new(members, parts), width as f64 / (ranks * self.slices) as f64);
            width /= length;
            let along = |phase: Phase| {
                let name = ["x", "y", "z"]
                    .get(axis)
                    .map_or(msg!("axis {0}", axis + 1), |&name| Msg::verbatim(name));
                let scope =
                    if self.slices > 1 { msg!(" for the first slice") } else { Msg::empty() };
                phase.in_teams(&teams, width, share).introduced(msg!("along {0}{1}, ", name, scope))
            };
            let ring = Rings {
                ranks: length,
                collective: Collective::Allreduce,
                channels: 1,
                segments: 1,
                owns_own: true,
            };
            there.push(along(ring.reduce_scatter(0, is_down)));
            back.insert(0, along(ring.allgather(0, is_down)));
        }
        if is_whole {
            there.append(&mut back);
            return there;
        }
        // The one chunk that a place is left with stands for a slice of its rank's block.
        let mut owners = vec![0; ranks];
        for (place, &rank) in self.places.iter().enumerate() {
            owners[starts[place]] = rank;
        }
        let owners = Owners::single(owners.into());
        let half = if self.collective == Collective::Allgather { back } else { there };
        let placed = |phase: Phase| phase.with_blocks_of(&owners, 1, slice..slice + 1, self.slices);
        half.into_iter().map(placed).collect()
    }
}
