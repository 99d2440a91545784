use super::Generator;
use super::lattice::{Lattice, SIZE, squarest};
use crate::base::math::log2_up;
use crate::base::options::Setting;

pub static MESH: Generator = Generator {
    name: "mesh",
    title: static_msg!("a mesh"),
    family: static_msg!("Grids"),
    idea: description!(
        "A grid with a cable between neighbours. A message travels along one axis at a time, x first."
    ),
    options: &[SIZE],
    for_the_stage: ("", 9),
    build: |wanted, options| {
        Lattice::boxed(options.axes(SIZE.name)?.unwrap_or_else(|| squarest(wanted)), false)
    },
};

pub static TORUS: Generator = Generator {
    name: "torus",
    title: static_msg!("a torus"),
    family: static_msg!("Grids"),
    idea: description!(
        "A mesh whose rows and columns are rings. A message goes the shorter way around each, x first, \
         and toward higher coordinates on a tie. An axis of length 2 has one cable."
    ),
    options: &[SIZE],
    for_the_stage: ("", 9),
    build: |wanted, options| {
        Lattice::boxed(options.axes(SIZE.name)?.unwrap_or_else(|| squarest(wanted)), true)
    },
};

pub static HYPERCUBE: Generator = Generator {
    name: "hypercube",
    title: static_msg!("a hypercube"),
    family: static_msg!("Grids"),
    idea: description!(
        "Endpoints whose numbers differ in one bit are neighbours. A message crosses the lowest differing bit first."
    ),
    options: &[Setting::new(
        "dimension",
        static_msg!("the smallest that fits"),
        description!("It has 2^dimension endpoints"),
    )],
    for_the_stage: ("", 8),
    build: |wanted, options| {
        let dimension = options.whole("dimension", 0..=20)?.unwrap_or(log2_up(wanted));
        Lattice::boxed(vec![2; dimension], false)
    },
};
