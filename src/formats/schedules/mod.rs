//! Schedules in and out.

mod arrange;
mod goal;
mod json;
mod mpi;
mod msccl;
mod plain;
mod script;
mod trace;

pub use arrange::Arranged;
pub use json::HandSchedule;
pub use script::{Entry, Operation, Script};

use super::text::{Text, Warnings};
use super::xml;
use crate::algorithms::{Plan, Setup};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::options::position;
use crate::proof::{Kind, prove_plan};
use crate::schedule::Flaw;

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

/// A setup's schedule, with any flaw, as the text of a file.
pub fn export(format: &str, setup: &Setup, flaw: Option<&Flaw>) -> Result<String> {
    let format =
        FORMATS[position(format, &FORMATS).map_err(|why| Error::invalid("format", why))?];
    if format == "msccl" {
        let mut coarser = msccl::pipelines(setup)?;
        if let Some(coarsest) = coarser.pop() {
            let fitting = coarser.iter().find_map(|setup| write(format, setup, flaw).ok());
            return fitting.map_or_else(|| write(format, &coarsest, flaw), Ok);
        }
    }
    write(format, setup, flaw)
}

fn write(format: &str, setup: &Setup, flaw: Option<&Flaw>) -> Result<String> {
    let plan = &Plan::with_flaw(setup, flaw)?;
    let script = Script::of(setup, plan)?;
    if format == "json" {
        return json::write(&script);
    }
    let stall = prove_plan(setup, plan)?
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
        "mpi" => mpi::write(setup, &script.plain()?),
        "msccl" => msccl::write(setup, &script.plain()?),
        "goal" => goal::write(setup, plan, &script),
        _ => trace::write(setup, plan),
    }
}

/// The error for what a format cannot express.
fn unsupported(format: &str, why: Msg) -> Error {
    Error::conflict("format", msg!("{0} cannot express this: {1}.", format, why))
}
