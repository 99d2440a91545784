//! The report that nccl-tests writes with `-J`. Its results are read as the rows that the same run prints.

use super::rows::{Table, names};
use super::run::{Place, Run, Sweep, program_in};
use super::tables::Tables;
use crate::base::limits;
use crate::formats::benchmarks::Scan;
use crate::formats::benchmarks::numbers::DecimalMarks;
use crate::formats::text::{Text, WarningKind, Warnings};
use serde_json::{Deserializer, Value};

/// The last key of each result.
const END_OF_RESULT: &str = "\"experiment_name\"";

/// The tables of one report or of several in a row; none if the text is no report.
pub fn read(text: &Text, warnings: &mut Warnings) -> Option<Scan> {
    // The printed table of the same run has NCCL's log around it, and so says more.
    let has = |word: &str| text.whole.contains(word);
    if !has("\"results\"") || !has("\"alg_bw\"") || has("busbw") {
        return None;
    }
    let lines = Vec::from_iter(
        text.lines().map(|(_, line)| line).skip_while(|line| !line.starts_with('{')),
    );
    let (mut line, json) = (1 + text.lines().count() - lines.len(), lines.join("\n"));
    let (mut tables, mut rest) = (Tables::default(), &*json);
    while rest.starts_with('{') {
        let mut stream = Deserializer::from_str(rest).into_iter::<Value>();
        let report = match stream.next()? {
            Ok(report) => report,
            Err(error) => {
                match salvaged(rest) {
                    Some(report) => add(&mut tables, &report, line, false),
                    None => {
                        let at = line + error.line().saturating_sub(1);
                        let why = msg!(
                            "The JSON report was skipped: it is damaged or cut short at line {0}, column {1}.",
                            at,
                            error.column()
                        );
                        warnings.add_as(WarningKind::SkippedLine, why);
                        tables.found.is_recognised = true;
                    }
                }
                break;
            }
        };
        add(&mut tables, &report, line, true);
        let next = rest[stream.byte_offset()..].trim_start();
        line += rest[..rest.len() - next.len()].matches('\n').count();
        rest = next;
    }
    tables.found.is_recognised.then(|| tables.finish(warnings))
}

/// The whole results of a report whose run died while it was being written.
fn salvaged(json: &str) -> Option<Value> {
    let ends =
        json.rmatch_indices(END_OF_RESULT).filter_map(|(at, _)| Some(at + json[at..].find('}')?));
    ends.take(2).find_map(|end| serde_json::from_str(&format!("{}]}}", &json[..=end])).ok())
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn count(value: &Value) -> Option<usize> {
    value.as_u64().filter(|&count| count <= limits::RANKS as u64).map(|count| count as usize)
}

fn run_of(report: &Value, is_whole: bool) -> Run {
    let config = &report["config"];
    let mut run = Run {
        program: texts(&report["args"]).next().and_then(program_in).map(String::from),
        per_thread: count(&config["ngpus"]).filter(|&gpus| gpus > 0),
        sweep: config["maximum_bytes"].as_f64().map(|largest| {
            match config["step_bytes"].as_f64() {
                Some(step) => Sweep { largest, factor: 1.0, step },
                None => Sweep {
                    largest,
                    factor: config["step_factor"].as_f64().unwrap_or(2.0),
                    step: 0.0,
                },
            }
        }),
        is_closed: is_whole && (report["args"].is_null() || !report["out_of_bounds"].is_null()),
        ..Run::default()
    };
    // A run that closes has gone as far as the GPU's memory allowed, which the report does not record.
    run.sweep = run.sweep.filter(|_| !run.is_closed);
    run.log.read_settings(texts(&report["env"]));
    // Only the first GPU of each process is listed.
    let gpus = run
        .per_thread
        .unwrap_or(1)
        .saturating_mul(count(&config["nthreads"]).unwrap_or(1))
        .clamp(1, 128);
    let devices = config["devices"].as_array().into_iter().flatten().take(limits::RANKS / 8 / gpus);
    for (device, offset) in devices.flat_map(|device| (0..gpus).map(move |offset| (device, offset)))
    {
        let name = |key: &str| device[key].as_str().unwrap_or("").chars().take(256).collect();
        let place = Place {
            host: name("hostname"),
            device: count(&device["device"]).map(|first| first + offset),
            gpu: name("device_info"),
        };
        if let Some(rank) = count(&device["rank"]) {
            run.place(rank + offset, count(&device["group"]).is_some_and(|group| group > 0), place);
        }
    }
    run
}

fn cells_of(result: &Value) -> Vec<String> {
    let cell = |value: &Value, absent: &str| match value {
        Value::String(text) => text.trim().into(),
        Value::Number(number) => number.to_string(),
        _ => absent.to_owned(),
    };
    let start = [("size", ""), ("count", "0"), ("type", "float"), ("redop", "sum"), ("root", "-1")];
    let mut cells = Vec::from_iter(start.map(|(key, absent)| cell(&result[key], absent)));
    // Where only the in-place time was measured, it is the time.
    for half in
        [&result["out_of_place"], &result["in_place"]].into_iter().filter(|half| half.is_object())
    {
        let time = half.get("time").unwrap_or(&half["cpu_time"]);
        cells.extend(
            [time, &half["alg_bw"], &half["bus_bw"], &half["nwrong"]]
                .map(|value| cell(value, "N/A")),
        );
    }
    cells
}

fn add(tables: &mut Tables, report: &Value, line: usize, is_whole: bool) {
    let Some(results) = report["results"].as_array() else { return };
    let mut columns = names(true);
    if results.first().is_some_and(|first| first["out_of_place"]["cpu_time"].is_number()) {
        columns.iter_mut().filter(|name| *name == "time").for_each(|name| *name = "cputime".into());
    }
    let mut table = Table::new(line, columns, 0, true);
    for cells in results.iter().map(cells_of) {
        table.read(
            line,
            &Vec::from_iter(cells.iter().map(|cell| &**cell)),
            DecimalMarks::default(),
        );
    }
    if let Some(wrong) = report["out_of_bounds"]["count"]
        .as_u64()
        .filter(|&wrong| wrong > 0 && table.series.wrong_rows == 0)
    {
        table.series.note_wrong(line, &wrong.to_string(), &mut table.warnings);
    }
    tables.found.is_recognised = true;
    tables.add(table, &run_of(report, is_whole));
}
