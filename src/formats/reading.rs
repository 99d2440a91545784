//! Recognises what kind of file a text is, and reads it.

use super::benchmarks::{self, Measurements};
use super::text::{Text, WarningKind, Warnings};
use super::topologies::{self, Outline};
use super::{lookalikes, schedules, xml::Xml};
use crate::base::error::Result;
use crate::base::msg::Msg;
use serde::Serialize;

/// What a file holds.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    serde::Serialize,
    strum::AsRefStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum FileKind {
    /// Measured times.
    Benchmark,
    /// A network.
    Topology,
    /// An algorithm.
    Schedule,
}

/// What a file says.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reading {
    /// What it holds.
    pub kind: FileKind,
    /// `nccl-tests`, `osu`, `imb`, `table`, `nvidia-smi-topo`, `slurm`, `nccl-xml`, `links`, `msccl` or `json`.
    pub format: &'static str,
    /// What was assumed or left out.
    pub warnings: Vec<Msg>,
    /// The index of the warning that the number of ranks is not given. It is moot once the user gives it.
    pub ranks_warning: Option<usize>,
    /// A benchmark's allreduce tables; without any, its reduce-scatters and allgathers.
    pub series: Vec<Measurements>,
    /// The index of the series to study by default: the first of those with the most rows.
    pub main: usize,
    /// A topology's GPUs or nodes.
    pub endpoints: Option<usize>,
    /// The rest of what a topology says. A benchmark that was pasted with one has it too.
    pub topology: Option<Outline>,
    /// A schedule's ranks.
    pub ranks: Option<usize>,
    /// A schedule's chunks.
    pub chunks: Option<usize>,
}

/// Reads a benchmark's log, a topology or a schedule, or says why the text is none of those.
pub fn read(given: &str) -> Result<Reading> {
    let (text, mut warnings) = (Text::clean("file", given)?, Warnings::default());
    let mut reading = Reading {
        kind: FileKind::Benchmark,
        format: "",
        warnings: Vec::new(),
        ranks_warning: None,
        series: Vec::new(),
        main: 0,
        endpoints: None,
        topology: None,
        ranks: None,
        chunks: None,
    };
    if text.whole.trim().is_empty() {
        return Err(
            text.error(msg!("it is empty. Paste a benchmark's log, a topology or a schedule."))
        );
    }
    let is_json =
        text.whole.trim_start().starts_with('{') && text.whole.contains("\"allreduce-schedule\"");
    if let Some(series) = benchmarks::read_digest(&text, &mut warnings).transpose()? {
        (reading.format, reading.series) = (series.format(), vec![series]);
    } else if is_json || Xml::find(&text, "algo").is_some() {
        let (format, script) = schedules::read("file", given, &mut warnings)?;
        (reading.kind, reading.format) = (FileKind::Schedule, format);
        (reading.ranks, reading.chunks) = (Some(script.ranks.len()), Some(script.chunks()));
    } else {
        let marked = topologies::read_marked(&text, &mut warnings);
        let (measured, network) = match (benchmarks::read_log(&text, &mut warnings), marked) {
            (Some(Err(_)), Some(Ok(network))) | (None, Some(Ok(network))) => (None, Some(network)),
            (Some(log), marked) => (Some(log?), marked.and_then(Result::ok)),
            (None, Some(Err(error))) => {
                return Err(lookalikes::amd_status(&text).map_or(error, |why| text.error(why)));
            }
            (None, None) => {
                if let Some(why) = lookalikes::other_benchmark(&text) {
                    return Err(text.error(why));
                }
                // A script may print its own table after any of these.
                match benchmarks::explain_no_rows(&text).or_else(|| lookalikes::status(&text)) {
                    None if topologies::is_list_of_links(&text)
                        && !benchmarks::names_rates(&text) =>
                    {
                        (None, Some(topologies::read_links(&text, &mut warnings)?))
                    }
                    why => {
                        let table = benchmarks::read_table(&text, &mut warnings)
                            .map_err(|error| why.map_or(error, |why| text.error(why)));
                        (Some(("table", table?)), None)
                    }
                }
            }
        };
        if let Some((graph, outline)) = network {
            (reading.kind, reading.format) = (FileKind::Topology, outline.format);
            (reading.endpoints, reading.topology) = (Some(graph.endpoints), Some(outline));
        }
        if let Some((format, series)) = measured {
            (reading.kind, reading.format, reading.series) = (FileKind::Benchmark, format, series);
        }
    }
    let ranks_warning = warnings.position(WarningKind::UnknownRanks);
    let fullest =
        reading.series.iter().enumerate().rev().max_by_key(|(_, series)| series.points.len());
    let main = fullest.map_or(0, |(index, _)| index);
    Ok(Reading { main, ranks_warning, warnings: warnings.into_list(), ..reading })
}
