//! The wasm module that is loaded on demand: all that the first screen does not need. It only converts.

use allreduce_bindings::prepared::attachments_in;
use allreduce_bindings::{Result, from_js, js, one_of, panics, reporter, scenario, to_js};
use allreduce_playground::api;
use allreduce_playground::cost::{Axis, Fit, NcclEstimate, TimeModel};
use allreduce_playground::formats::HandSchedule;
use allreduce_playground::network::{MapAxes, Ranking};
use allreduce_playground::pattern::{Pattern, Trace};
use allreduce_playground::recording::Overview;
use allreduce_playground::rounding::Rounding;
use allreduce_playground::scenario::{Attachments, Prepared};
use allreduce_playground::{cluster, formats, lab, network, proof, python, synthesis, training};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

const AXES: &[Axis] = &[Axis::Size, Axis::Ranks];
const MODELS: &[TimeModel] = &[TimeModel::Textbook, TimeModel::Network];

fn chosen(timing: Option<js::TimeModel>) -> Result<Option<TimeModel>> {
    timing.map(|name| one_of(name, MODELS)).transpose()
}

/// See [`panics::report_to`].
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: js::PanicListener) {
    panics::report_to(listener);
}

/// See [`Prepared::read`].
#[wasm_bindgen]
pub fn resolve(fields: js::Fields) -> Result<js::Prepared> {
    js::Prepared::new(&Prepared::read(from_js(fields)?)?)
}

/// What a program has recorded for one number of ranks, as bytes for [`with_program`].
#[wasm_bindgen]
pub fn pack(schedule: &str) -> Result<Vec<u8>> {
    Ok(Attachments::of_schedule(schedule)?.to_bytes())
}

/// See [`Prepared::attach_program`].
#[wasm_bindgen(js_name = withProgram)]
pub fn with_program(prepared: &js::Prepared, recordings: Vec<Uint8Array>) -> Result<js::Prepared> {
    let mut prepared = prepared.read()?;
    prepared.attach_program(recordings.iter().map(attachments_in).collect::<Result<_>>()?);
    js::Prepared::new(&prepared)
}

fn tracing(tracer: &js::Tracer) -> impl FnMut(&str) -> Option<String> {
    |request| tracer.call1(&JsValue::NULL, &request.into()).ok()?.as_string()
}

/// See [`python::attach`]. Where the program fails, it gives that failure instead.
#[wasm_bindgen(js_name = withPython, unchecked_return_type = "Prepared | PythonFailure")]
pub fn with_python(
    prepared: &js::Prepared,
    is_charted: bool,
    tracer: &js::Tracer,
) -> Result<JsValue> {
    let mut prepared = prepared.read()?;
    Ok(match python::attach(&mut prepared, is_charted, &mut tracing(tracer))? {
        Some(failure) => to_js::<js::PythonFailure>(&failure)?.into(),
        None => js::Prepared::new(&prepared)?.into(),
    })
}

/// See [`python::check`].
#[wasm_bindgen(js_name = checkPython)]
pub fn check_python(
    fields: js::Fields,
    counts: &[u32],
    tracer: &js::Tracer,
) -> Result<js::PythonCheck> {
    let counts: Vec<u64> = counts.iter().map(|&count| count.into()).collect();
    to_js(&python::check(from_js(fields)?, &counts, &mut tracing(tracer))?)
}

/// See [`api::export`].
#[wasm_bindgen]
pub fn write(format: &str, prepared: &js::Prepared) -> Result<String> {
    Ok(api::export(format, &scenario(prepared)?)?)
}

/// See [`HandSchedule::read`].
#[wasm_bindgen(js_name = readHandSchedule)]
pub fn read_hand_schedule(text: &str, most: usize) -> Result<Option<js::HandSchedule>> {
    HandSchedule::read(text, most).as_ref().map(to_js).transpose()
}

/// See [`HandSchedule::write`].
#[wasm_bindgen(js_name = writeHandSchedule)]
pub fn write_hand_schedule(schedule: js::HandSchedule) -> Result<String> {
    Ok(from_js(schedule)?.write())
}

/// See [`lab::examine`].
#[wasm_bindgen]
pub fn examine(schedule: &str, fields: js::Fields) -> Result<js::Examination> {
    to_js(&lab::examine(schedule, from_js(fields)?)?)
}

/// The ranks, the collective, the root and the seed that a program is told of.
#[wasm_bindgen]
pub fn goal(prepared: &js::Prepared) -> Result<js::ProgramGoal> {
    let scenario = scenario(prepared)?;
    to_js(&(scenario.ranks, scenario.collective, scenario.root, scenario.run.seed))
}

/// See [`network::simulate_flows`].
#[wasm_bindgen(js_name = simulateFlows)]
pub fn simulate_flows(case: js::FlowCase) -> Result<js::FlowTimes> {
    to_js(&network::simulate_flows(&from_js(case)?)?)
}

/// See [`formats::read`].
#[wasm_bindgen]
pub fn read(text: &str) -> Result<js::Reading> {
    to_js(&formats::read(text)?)
}

/// See [`formats::parts`].
#[wasm_bindgen]
pub fn parts(text: &str, hosts: Vec<String>) -> Result<js::FileParts> {
    to_js(&formats::parts(text, &hosts)?)
}

/// See [`cluster::fit`] and [`cluster::fit_as_mpi`]. `points` has each size and then its time.
#[wasm_bindgen]
pub fn calibrate(prepared: &js::Prepared, points: &[f64], as_mpi: bool) -> Result<js::Calibration> {
    let (setup, points) = (&scenario(prepared)?.setup, points.as_chunks().0);
    to_js(&if as_mpi {
        cluster::fit_as_mpi(setup, points)?.0
    } else {
        cluster::fit(setup, points)?
    })
}

/// See [`cluster::diagnose`].
#[wasm_bindgen]
pub fn diagnose(series: js::SomeMeasurements, fields: js::Fields) -> Result<js::Diagnosis> {
    to_js(&cluster::diagnose(&from_js(series)?, from_js(fields)?)?)
}

/// See [`formats::Measurements::digest`].
#[wasm_bindgen]
pub fn digest(series: js::SomeMeasurements, with_host_names: bool) -> Result<String> {
    Ok(from_js(series)?.digest(with_host_names))
}

/// See [`cluster::charted`].
#[wasm_bindgen]
pub fn measured(log: &str, ranks: usize) -> Result<Option<js::Series>> {
    cluster::charted(log, ranks)?.as_ref().map(to_js).transpose()
}

/// See [`allreduce_playground::prove()`].
#[wasm_bindgen]
pub fn prove(prepared: &js::Prepared) -> Result<js::Proof> {
    to_js(&allreduce_playground::prove(&scenario(prepared)?)?)
}

/// See [`Fit::of`]. `points` has each size and then its time.
#[wasm_bindgen]
pub fn fit(prepared: &js::Prepared, points: &[f64]) -> Result<js::Fit> {
    to_js(&Fit::of(&scenario(prepared)?.setup, points.as_chunks().0)?)
}

/// See [`Ranking::at`].
#[wasm_bindgen]
pub fn ranking(
    prepared: &js::Prepared,
    ranks: usize,
    bytes: f64,
    timing: js::TimeModel,
) -> Result<js::Ranking> {
    let timing = one_of(timing, MODELS)?;
    to_js(&Ranking::at(&scenario(prepared)?.setup, ranks, bytes as u64, timing, &mut |_| true)?)
}

/// See [`Rounding::of`].
#[wasm_bindgen]
pub fn rounding(prepared: &js::Prepared, element: f64) -> Result<js::Rounding> {
    to_js(&Rounding::of(&scenario(prepared)?, element as u64)?)
}

/// See [`api::without`].
#[wasm_bindgen]
pub fn without(prepared: &js::Prepared, rank: usize) -> Result<js::Changes> {
    to_js(&api::without(&prepared.read()?, rank)?)
}

/// See [`Overview::of`].
#[wasm_bindgen]
pub fn overview(prepared: &js::Prepared, progress: &js::Progress) -> Result<js::Overview> {
    to_js(&Overview::of(&scenario(prepared)?.setup, &mut reporter(progress))?)
}

/// See [`Pattern::of`].
#[wasm_bindgen]
pub fn pattern(
    prepared: &js::Prepared,
    rows: usize,
    columns: usize,
    timing: Option<js::TimeModel>,
) -> Result<js::Pattern> {
    let (scenario, timing) = (scenario(prepared)?, chosen(timing)?);
    to_js(&Pattern::of(&scenario, &scenario.plan()?, (rows, columns), timing)?)
}

/// See [`Trace::of`].
#[wasm_bindgen]
pub fn trace(
    prepared: &js::Prepared,
    spot: js::Spot,
    timing: Option<js::TimeModel>,
) -> Result<js::Trace> {
    let (scenario, timing) = (scenario(prepared)?, chosen(timing)?);
    to_js(&Trace::of(&scenario, &scenario.plan()?, from_js(spot)?, timing)?)
}

/// See [`api::predict`].
#[wasm_bindgen]
pub fn predict(prepared: &js::Prepared) -> Result<js::Prediction> {
    to_js(&api::predict(&scenario(prepared)?.setup)?)
}

/// See [`api::predicted_chart`].
#[wasm_bindgen(js_name = predictedChart)]
pub fn predicted_chart(prepared: &js::Prepared, axis: js::Axis) -> Result<js::PredictedChart> {
    to_js(&api::predicted_chart(&scenario(prepared)?.setup, one_of(axis, AXES)?)?)
}

/// See [`MapAxes::of`].
#[wasm_bindgen(js_name = mapAxes)]
pub fn map_axes(prepared: &js::Prepared) -> Result<js::MapAxes> {
    to_js(&MapAxes::of(&scenario(prepared)?.setup))
}

/// See [`NcclEstimate::of`].
#[wasm_bindgen(js_name = ncclEstimate)]
pub fn nccl_estimate(prepared: &js::Prepared, gpus: &str) -> Result<js::NcclEstimate> {
    to_js(&NcclEstimate::of(&scenario(prepared)?.setup, gpus)?)
}

/// See [`api::timetable`].
#[wasm_bindgen]
pub fn timetable(prepared: &js::Prepared, timing: js::TimeModel) -> Result<js::Timetable> {
    let timing = one_of(timing, MODELS)?;
    to_js(&api::timetable(&scenario(prepared)?, timing)?)
}

/// See [`proof::stall_error`].
#[wasm_bindgen]
pub fn stall(prepared: &js::Prepared) -> Result<Option<js::ErrorInfo>> {
    proof::stall_error(&scenario(prepared)?.job()?).as_deref().map(to_js).transpose()
}

/// See [`training::training_step`].
#[wasm_bindgen(js_name = trainingStep)]
pub fn training_step(
    prepared: &js::Prepared,
    timing: Option<js::TimeModel>,
    timings: js::Timings,
    progress: &js::Progress,
) -> Result<js::TimedStep> {
    let (scenario, timing) = (prepared.read()?, chosen(timing)?);
    to_js(&training::training_step(&scenario, timing, from_js(timings)?, &mut reporter(progress))?)
}

/// See [`training::training_charts`].
#[wasm_bindgen(js_name = trainingCharts)]
pub fn training_charts(
    prepared: &js::Prepared,
    timing: Option<js::TimeModel>,
    timings: js::Timings,
    progress: &js::Progress,
) -> Result<js::TimedCharts> {
    let (scenario, timing) = (prepared.read()?, chosen(timing)?);
    to_js(&training::training_charts(
        &scenario,
        timing,
        from_js(timings)?,
        &mut reporter(progress),
    )?)
}

/// See [`training::training_catalogue`].
#[wasm_bindgen(js_name = trainingCatalogue)]
pub fn training_catalogue() -> Result<js::TrainingCatalogue> {
    to_js(&training::training_catalogue())
}

/// See [`Prepared::attach_synthesis`].
#[wasm_bindgen(js_name = withSynthesis)]
pub fn with_synthesis(
    prepared: &js::Prepared,
    choice: &str,
    progress: &js::Progress,
) -> Result<js::Prepared> {
    let mut prepared = prepared.read()?;
    prepared.attach_synthesis(choice, &mut reporter(progress))?;
    js::Prepared::new(&prepared)
}

/// See [`synthesis::Synthesis::of`].
#[wasm_bindgen]
pub fn synthesis(prepared: &js::Prepared, progress: &js::Progress) -> Result<js::Synthesis> {
    to_js(&synthesis::Synthesis::of(&scenario(prepared)?.setup, &mut reporter(progress))?)
}

/// See [`synthesis::chart`].
#[wasm_bindgen(js_name = synthesisChart)]
pub fn synthesis_chart(
    prepared: &js::Prepared,
    rivals: Option<Vec<String>>,
    axis: js::Axis,
    progress: &js::Progress,
) -> Result<js::Chart> {
    let rivals: Option<Vec<_>> =
        rivals.as_ref().map(|list| list.iter().map(String::as_str).collect());
    let (setup, axis) = (&scenario(prepared)?.setup, one_of(axis, AXES)?);
    to_js(&synthesis::chart(setup, rivals.as_deref(), axis, &mut reporter(progress))?)
}

/// See [`api::lower_bound`].
#[wasm_bindgen(js_name = lowerBound)]
pub fn lower_bound(prepared: &js::Prepared, progress: &js::Progress) -> Result<js::LowerBound> {
    to_js(&api::lower_bound(&scenario(prepared)?.setup, &mut reporter(progress))?)
}
