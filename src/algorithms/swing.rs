use super::Setup;
use super::fold::Fold;
use super::locality::{self, PORTS};
use super::{Accuracy, Algorithm, Formula, P, Plan, all_but_one, log2_up, recursive_doubling};
use crate::base::compact;
use crate::base::error::Result;
use crate::base::msg::{Msg, StaticMsg};
use crate::base::options::Setting;
use crate::schedule::{Merge, Phase, Schedule, Span, Split, Teams};
use std::rc::Rc;

letters!(C, L);

pub static SWING: Algorithm = Algorithm {
    name: "swing",
    title: static_msg!("Swing"),
    family: static_msg!("Butterflies"),
    idea: description!(
        "Partners swing left and right around a ring at distances 1, 1, 3, 5, 11, …, about two thirds of \
         recursive doubling's. The textbook cost is the same, and the gain is in hops and shared links on \
         a torus."
    ),
    aliases: &[static_msg!("Bine butterfly"), static_msg!("negabinary butterfly")],
    users: description!("Research, on tori"),
    source: description!("De Sensi et al., NSDI 2024, arXiv 2401.09356"),
    options: &[
        Setting::new(
            "form",
            StaticMsg::verbatim("bandwidth"),
            description!("Whether partners trade chunks or swap whole vectors"),
        )
        .one_of(&["bandwidth", "latency"]),
        PORTS,
    ],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let (ranks, swaps_whole) = (setup.ranks, setup.options.text("form") == Some("latency"));
    // Partners pair even with odd, so an odd number of ranks folds one into its neighbour.
    let extra =
        if swaps_whole { Fold::new(ranks).extra } else { usize::from(ranks % 2 == 1 && ranks > 1) };
    let fold = Fold { core: ranks - extra, extra, keeps_even: false };
    let (mut grid, mut notes) =
        (locality::grid(setup)?.filter(|(axes, _)| axes.len() > 1), Vec::new());
    if grid.take_if(|(axes, _)| extra > 0 || axes.iter().any(|axis| axis % 2 == 1)).is_some() {
        let needed = if swaps_whole { msg!("powers of two") } else { msg!("even") };
        notes.push(msg!(
            "The axes' lengths are not all {0}, so Swing treats the ranks as one ring.",
            needed
        ));
    }
    let (axes, places) = grid.unwrap_or_else(|| (vec![fold.core], Vec::from_iter(0..fold.core)));
    let (slices, chunks) =
        (locality::slices(setup, axes.len()), if swaps_whole { 1 } else { fold.core });
    let levels: usize = axes.iter().map(|&axis| log2_up(axis)).sum();
    let lane = |(slice, &start): (usize, &(usize, bool))| {
        let swings = Swings::new(&axes, start);
        let phases =
            if swaps_whole { vec![swings.exchange(fold)] } else { swings.halves(fold.core) };
        let (grid, all) = (
            Teams::new(places.clone(), vec![0]),
            Teams::new(Vec::from_iter(0..ranks), vec![slice * chunks]),
        );
        let phases = fold.around(
            chunks,
            phases.into_iter().map(|phase| phase.in_teams(&grid, 1, 1.0)).collect(),
        );
        phases.into_iter().map(|phase| phase.in_teams(&all, 1, 1.0 / slices.len() as f64)).collect()
    };
    let schedule = Schedule {
        lanes: slices.iter().enumerate().map(lane).collect(),
        scattered_chunks: 2 * slices.len() as u64 * (chunks as u64).pow(2),
        ..Schedule::new(
            ranks,
            Split::nested([Split::Even(slices.len()), Split::Even(chunks)])?,
            vec![],
        )
    };
    let mut formula = match (swaps_whole, extra) {
        (true, 0) => Formula::exact(L, L, L),
        (true, _) => Formula::exact(L + 2, L + 2, L + 1),
        (false, 0) => Formula::exact(2 * L, 2 * (P - 1) / P, (P - 1) / P),
        (false, _) => Formula::exact(2 * L + 2, 2 * (P - 2) / (P - 1) + 2, (P - 2) / (P - 1) + 1),
    }
    .with(L, levels, msg!("⌈log₂⌉ of the ranks that swing, or its sum over a grid's axes"));
    if slices.len() > 1 {
        formula.factors[0] = C * formula.factors[0].clone().bracketed();
        formula = formula
            .with(C, slices.len(), msg!("the slices, which share one port"))
            .bound_if(setup.hardware.gamma > 0.0);
        // A fold puts the slices out of step.
        formula.accuracy = if extra > 0 { Accuracy::Estimate } else { formula.accuracy };
    }
    Ok(Plan { notes, has_own_orders: swaps_whole, ..Plan::new(&SWING, schedule, formula) })
}

/// One level: how far an even coordinate swings along an axis.
#[derive(Clone, Copy)]
struct Swing {
    length: usize,
    stride: usize,
    offset: i64,
}

#[derive(Clone)]
struct Swings(Rc<[Swing]>);

impl Swings {
    /// The axes take turns, each with its own offsets 1, −1, 3, −5, 11, …
    fn new(axes: &[usize], (first_axis, is_flipped): (usize, bool)) -> Self {
        let mut swings = Vec::new();
        for level in 0..axes.iter().map(|&axis| log2_up(axis)).max().unwrap_or(0) {
            let offset = (1 - (-2i64).pow(level as u32 + 1)) / if is_flipped { -3 } else { 3 };
            for axis in (first_axis..axes.len())
                .chain(0..first_axis)
                .filter(|&axis| level < log2_up(axes[axis]))
            {
                swings.push(Swing {
                    length: axes[axis],
                    stride: axes[..axis].iter().product(),
                    offset,
                });
            }
        }
        Self(swings.into())
    }

    fn partner(&self, place: usize, level: usize) -> usize {
        let Swing { length, stride, offset } = self.0[level];
        let at = place / stride % length;
        let there = at as i64 + if at.is_multiple_of(2) { offset } else { -offset };
        place - at * stride + there.rem_euclid(length as i64) as usize * stride
    }

    fn caption(&self, level: usize, what: Msg) -> Msg {
        let has_axes = self.0.iter().any(|swing| swing.stride > 1);
        let ring = match self.0[level].stride {
            1 if has_axes => msg!("their row"),
            1 => msg!("the ring"),
            _ => msg!("their column"),
        };
        msg!("around {0}, partners {1} apart {2}.", ring, self.0[level].offset.abs(), what)
    }

    fn exchange(self, fold: Fold) -> Phase {
        let swings = self.clone();
        recursive_doubling::exchange(fold, move |place, level| swings.partner(place, level))
            .captioned(move |level| {
                self.caption(level, msg!("swap whole vectors and combine them"))
            })
    }

    /// The places that one reaches, itself included, in the levels after `level`; sorted.
    fn reach(&self, place: usize, level: usize) -> Vec<usize> {
        let mut reached = vec![place];
        for later in level + 1..self.0.len() {
            (0..reached.len()).for_each(|at| reached.push(self.partner(reached[at], later)));
        }
        compact::sort(&mut reached);
        reached.dedup();
        reached
    }

    fn halves(self, places: usize) -> Vec<Phase> {
        let (levels, swings) = (self.0.len(), self.clone());
        let reduce_scatter =
            self.clone().allgather(places).mirrored(msg!("reduce-scatter"), Merge::Append);
        let allgather = self.clone().allgather(places);
        vec![
            reduce_scatter.captioned(move |level| {
                swings.caption(
                    level,
                    msg!("trade the chunks meant for the ranks that the other will reach later"),
                )
            }),
            allgather.captioned(move |tick| {
                self.caption(levels - 1 - tick, msg!("swap finished chunks"))
            }),
        ]
    }

    fn allgather(self, places: usize) -> Phase {
        let levels = self.0.len();
        Phase::new(msg!("allgather"), levels, (places * levels) as u64, move |place, tick, step| {
            let level = levels - 1 - tick;
            let peer = self.partner(place, level);
            let (own, theirs) = (self.reach(place, level), self.reach(peer, level));
            // The two overlap unless the axis' length is a power of two.
            let only = |these: &[usize], not: &[usize]| {
                Span::listed(
                    these.iter().copied().filter(|chunk| not.binary_search(chunk).is_err()),
                )
            };
            step.send(peer, only(&own, &theirs));
            step.receive(peer, only(&theirs, &own), Merge::Overwrite);
        })
        .costing(levels, all_but_one(places), 0.0)
    }
}
