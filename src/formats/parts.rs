//! What a link carries of a pasted file: each part by itself, and only what its reader uses.

use super::text::Text;
use super::topologies;
use super::xml::{self, Xml};
use super::{FileKind, read};
use crate::base::error::Result;
use serde::Serialize;

/// The files in a text, without the prompts, comments, identifiers and logs around them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "FileParts"))]
pub struct Parts {
    /// The inside of one machine.
    pub machine: Option<String>,
    /// A Slurm file, or a list of links.
    pub network: Option<String>,
    /// A schedule.
    pub schedule: Option<String>,
}

/// Takes a text apart. If a Slurm file has all of a job's `hosts`, its other nodes are left out.
pub fn parts(given: &str, hosts: &[String]) -> Result<Parts> {
    let (reading, text) = (read(given)?, Text::clean("file", given)?);
    Ok(match reading.topology {
        _ if reading.kind == FileKind::Schedule => {
            let schedule = match Xml::find(&text, "algo") {
                Some(xml) => xml::written(xml.parse()?.root_element(), &|_| true),
                None => given.into(),
            };
            Parts { schedule: Some(schedule), ..Parts::default() }
        }
        Some(outline) if outline.machine.is_some() || !outline.hosts.is_empty() => Parts {
            machine: topologies::bare_machine(&text).transpose()?,
            network: topologies::bare_slurm(&text, &outline.hosts, hosts).transpose()?,
            schedule: None,
        },
        Some(_) => Parts { network: Some(topologies::bare_links(&text)), ..Parts::default() },
        None => Parts::default(),
    })
}
