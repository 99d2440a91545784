use super::lattice::Lattice;
use super::{ENDPOINTS, Generator, Topology, parts};
use crate::base::error::Result;
use crate::base::options::Options;

pub static RING: Generator = Generator {
    name: "ring",
    title: static_msg!("a ring"),
    family: static_msg!("Simple"),
    idea: description!(
        "A line whose ends are joined. A message goes the shorter way around, and toward higher numbers on a tie."
    ),
    options: &[ENDPOINTS],
    for_the_stage: ("", 1),
    build: |wanted, options| chain(wanted, options, true),
};

pub static LINE: Generator = Generator {
    name: "line",
    title: static_msg!("a line"),
    family: static_msg!("Simple"),
    idea: description!(
        "Each rank has a cable to the next. A message passes through every rank between its ends."
    ),
    options: &[ENDPOINTS],
    for_the_stage: ("", 1),
    build: |wanted, options| chain(wanted, options, false),
};

fn chain(wanted: usize, options: &Options, wraps: bool) -> Result<Box<dyn Topology>> {
    Lattice::boxed(vec![parts(options, ENDPOINTS.name)?.unwrap_or(wanted)], wraps)
}
