//! Files in and out. Only the tools, which the page loads on demand, link these readers and writers.

mod benchmarks;
mod cells;
mod lookalikes;

mod parts;
mod prefixes;
mod reading;
mod schedules;
mod text;
mod topologies;
mod xml;

pub use benchmarks::{Clues, Measurements, Quoted, Tool};
pub(crate) use cells::{cells, delimiter};
pub use parts::{Parts, parts};
pub use reading::{FileKind, Reading, read};
pub use schedules::{Arranged, Entry, HandSchedule, Operation, Script, export};
pub(crate) use text::Text;
pub(crate) use topologies::Context;
pub use topologies::{Machine, Outline, PcieLimit, job_on};

use crate::base::error::Result;
use text::Warnings;

/// Whether the text of `topology` is a file rather than a generator's name.
pub(crate) fn is_file(text: &str) -> bool {
    text.trim().contains(['\n', '\r', '<']) || text.to_ascii_lowercase().contains("name=")
}

pub(crate) fn read_topology(text: &str) -> Result<(crate::topology::Graph, Outline)> {
    read_topology_for(text, &Context::default())
}

/// Reads a topology file, with what the scenario says where the file does not.
pub(crate) fn read_topology_for(
    text: &str,
    context: &Context,
) -> Result<(crate::topology::Graph, Outline)> {
    let (text, warnings) = (Text::clean("topology", text)?, &mut Warnings::default());
    let (graph, mut outline) =
        match topologies::read_marked_for(&text, context, warnings).transpose()? {
            Some(found) => found,
            None => match lookalikes::status(&text) {
                Some(why) => return Err(text.error(why)),
                None => topologies::read_links(&text, warnings)?,
            },
        };
    outline
        .doubts
        .extend(warnings.first_skipped().map(|skipped| msg!("In the topology: {0}", skipped)));
    Ok((graph, outline))
}

/// Reads a schedule file.
pub fn read_schedule(text: &str) -> Result<Script> {
    Ok(schedules::read("schedule", text, &mut Warnings::default())?.1)
}
