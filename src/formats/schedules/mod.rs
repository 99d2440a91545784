//! Schedules in and out.

mod arrange;
mod goal;
mod json;
mod mpi;
mod msccl;
mod script;
mod trace;

pub use arrange::Arranged;
pub use script::{Entry, Operation, Script};

use super::text::{Text, Warnings};
use super::xml;
use crate::Msg;
use crate::error::{Error, Result};
use crate::proof::{Kind, prove};
use crate::scenario::{Scenario, position};

const FORMATS: [&str; 5] = ["json", "mpi", "msccl", "goal", "trace"];

/// Reads JSON or MSCCL XML. Also gives the format's name.
pub fn read(key: &str, given: &str, warnings: &mut Warnings) -> Result<(&'static str, Script)> {
    let text = Text::clean(key, given)?;
    match xml::Xml::find(&text, "algo") {
        Some(xml) => Ok((
            "msccl",
            msccl::read(&xml.parse()?, warnings).map_err(|why| Error::invalid(key, why))?,
        )),
        None => Ok(("json", json::read(&text.whole)?)),
    }
}

/// The scenario's schedule as the text of a file.
pub fn export(format: &str, scenario: &Scenario) -> Result<String> {
    let format =
        FORMATS[position(format, &FORMATS).map_err(|why| Error::invalid("format", why))?];
    let script = Script::of(scenario)?;
    if format == "json" {
        return json::write(&script);
    }
    let stall = prove(scenario)?
        .problems
        .into_iter()
        .find(|problem| matches!(problem.kind, Kind::Deadlock | Kind::Unmatched));
    if let Some(problem) = stall {
        return Err(Error::conflict(
            "format",
            msg!("only json can hold a schedule that never ends. At {0}.", problem.message),
        ));
    }
    match format {
        "mpi" => mpi::write(scenario, &script),
        "msccl" => msccl::write(scenario, &script),
        "goal" => goal::write(scenario, &script),
        _ => trace::write(scenario),
    }
}

/// The error for what a format cannot express.
fn unsupported(format: &str, why: Msg) -> Error {
    Error::conflict("format", msg!("{0} cannot express this: {1}.", format, why))
}
