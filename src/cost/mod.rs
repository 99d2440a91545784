//! The textbook model: each participant sends one message and receives one at a time, a message
//! takes α + bytes/W, combining takes γ per byte, and the topology is ignored.

mod axis;
mod bound;
mod chart;
mod curves;
mod ends;
mod event_queue;
mod fit;
mod formula;
mod model;
mod nccl;
mod observer;
mod ports;
mod rivals;

pub use axis::{Axis, Series};
pub use bound::Least;
pub(crate) use bound::bus_factor;
pub(crate) use chart::Clock;
pub use chart::{Chart, Crossover};
pub use curves::Curves;
pub use fit::Fit;
pub(crate) use fit::NormalEquations;
pub(crate) use formula::Evaluation;
pub use formula::{Symbol, Term, Worked};
pub use model::TimeModel;
pub use observer::Observer;

pub use nccl::{GPUS, NcclEstimate};
pub use ports::{Timing, Volume, follow};
pub(crate) use rivals::{contenders, is_cut_fine};

use crate::algorithms::Setup;
use crate::algorithms::{Accuracy, NCCL, Plan};
use crate::base::Hardware;
use crate::base::error::Result;
use crate::base::limits::CONFIRMED_MESSAGES;
use crate::base::msg::Msg;
use crate::schedule::Collective;
use serde::Serialize;

/// A closed form that uneven chunks put out by no more than this share stands as the time, so that
/// a sum worked by hand gives the same digits.
const NEGLIGIBLE: f64 = 1e-4;
/// A schedule with no more messages than this is short.
const FEW_MESSAGES: u64 = 100_000;

/// The time that a phase adds to the whole.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PhaseCost {
    /// The phase's name.
    pub name: Msg,
    /// Its time.
    pub seconds: f64,
}

/// What a scenario costs in the textbook model.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cost {
    /// The name of what is costed, after any fallback.
    pub algorithm: &'static str,
    /// The collective.
    pub collective: Collective,
    /// The topology that the scenario has, and this model ignores.
    pub topology: String,
    /// The number of ranks.
    pub ranks: usize,
    /// The size per rank.
    pub bytes: u64,
    /// The constants used.
    pub hardware: Hardware,
    /// The schedule's time. It is the closed form's where they agree within 0.01%, and past the limit
    /// for following a schedule.
    pub seconds: f64,
    /// The schedule's time, message by message; none past the limit for following a schedule.
    pub exact: Option<f64>,
    /// The parts of `seconds`.
    pub phases: Vec<PhaseCost>,
    /// The closed form, term by term.
    pub formula: Worked,
    /// `bytes / seconds`; none where it takes no time.
    pub algbw: Option<f64>,
    /// `algbw` scaled as nccl-tests does, to compare with a link's rate.
    pub busbw: Option<f64>,
    /// No schedule for this goal takes less.
    pub lower_bound: f64,
    /// The least start-ups, and bytes through the busiest port, that this goal needs.
    pub least: Least,
    /// The schedule's length on the step clock.
    pub steps: usize,
    /// What it sends; none past the limit for following a schedule.
    pub volume: Option<Volume>,
    /// The model whose time leads, unless the user picks one.
    pub timing: TimeModel,
    /// The keys that are set and that this model ignores.
    pub ignored: Vec<&'static str>,
    /// What the user should know, such as why another algorithm is costed.
    pub notes: Vec<Msg>,
}

impl Cost {
    /// How long costing a setup takes, in messages that are followed. `most_messages` is a page's limit on them.
    pub fn work(setup: &Setup, most_messages: Option<u64>) -> Result<u64> {
        let plan = Plan::of(setup)?;
        // Each message is matched against every lane, which tells from about eight on.
        let weight = plan.schedule.lanes.len().div_ceil(8) as u64;
        Ok(if is_followed(setup, &plan, most_messages) { plan.schedule.work() * weight } else { 0 })
    }
}

/// Whether a cost has an `exact` time. Where the closed form will do, a long schedule is not worth the wait.
fn is_followed(setup: &Setup, plan: &Plan, most_messages: Option<u64>) -> bool {
    let is_needed = must_follow(setup, plan) && !(most_messages.is_some() && is_aside(setup));
    plan.schedule.can_be_tracked()
        && (is_needed || plan.schedule.work() <= most_messages.unwrap_or(CONFIRMED_MESSAGES))
}

/// Costs a setup. Where the closed form will do, a page's schedule of more than `most_messages` is not followed.
/// Given such a limit, a schedule that never ends has no `exact` time rather than an error.
pub(crate) fn within(setup: &Setup, most_messages: Option<u64>) -> Result<Cost> {
    let plan = Plan::of(setup)?;
    let timing = match is_followed(setup, &plan, most_messages) {
        false => None,
        // A page still draws how far a schedule gets that never ends.
        true => timing(setup, &plan).or_else(|error| most_messages.map(|_| None).ok_or(error))?,
    };
    let (exact, volume) = timing.as_ref().map(|timing| (timing.seconds, timing.volume)).unzip();
    let formula = Worked::of(setup, &plan);
    let (seconds, phases) = match timing {
        Some(timing) if overrules(&timing, &plan, formula.seconds) => {
            (timing.seconds, timing.phases)
        }
        _ => (formula.seconds, formula::phases(setup, &plan)),
    };
    let algbw = (seconds > 0.0).then(|| setup.bytes() as f64 / seconds);
    let least = Least::of(setup, &plan.schedule);
    Ok(Cost {
        algorithm: plan.algorithm.name,
        collective: setup.collective,
        topology: setup.network.spelled(),
        ranks: setup.ranks,
        bytes: setup.bytes(),
        hardware: setup.hardware,
        seconds,
        exact,
        phases,
        formula,
        algbw,
        busbw: algbw.map(|algbw| algbw * bound::bus_factor(setup.collective, setup.ranks)),
        lower_bound: least.seconds(setup.hardware),
        least,
        steps: plan.schedule.ticks(),
        volume,
        timing: TimeModel::leading(setup),
        ignored: Vec::new(),
        notes: plan.notes,
    })
}

/// Whether chunks without elements may spare start-ups that the closed form counts. In an allreduce
/// of one lane and one message a step they do not, since any one element goes through every step,
/// unless its options ask for more segments than it has elements.
fn skips_startups(setup: &Setup, plan: &Plan) -> bool {
    let schedule = &plan.schedule;
    let one_each = (schedule.ticks() as u64).saturating_mul(schedule.participants() as u64);
    (schedule.lanes.len() > 1
        || schedule.work() > one_each
        || !setup.options.given().is_empty()
        || setup.collective != Collective::Allreduce)
        && !schedule.sends_empty
        && !plan.layout(setup, setup.elements).fills_every_chunk()
}

/// Whether a setup's schedule is made for the links of its GPUs, so that its textbook time is not worth a wait.
fn is_aside(setup: &Setup) -> bool {
    setup.algorithm.name == NCCL.name && setup.gpu.is_some()
}

/// Whether the closed form will not do for the schedule's time.
pub(crate) fn must_follow(setup: &Setup, plan: &Plan) -> bool {
    let (formula, layout) = (Evaluation::of(setup, plan), plan.layout(setup, setup.elements));
    // The longest chunk is less than one slice longer than the form takes it to be.
    let excess = (formula.seconds - formula.term_seconds[0]) * layout.split.chunks() as f64
        / layout.slices as f64;
    plan.formula.accuracy != Accuracy::Exact
        || !layout.is_uniform()
            && (plan.schedule.work() <= FEW_MESSAGES
                || skips_startups(setup, plan)
                || excess > NEGLIGIBLE * formula.seconds)
}

/// [`Cost::seconds`] alone, which follows the schedule only where the closed form will not do.
pub(crate) fn time(setup: &Setup, plan: &Plan) -> Result<f64> {
    let timing = if must_follow(setup, plan) { timing(setup, plan)? } else { None };
    let formula = Evaluation::of(setup, plan);
    Ok(timing
        .filter(|timing| overrules(timing, plan, formula.seconds))
        .map_or(formula.seconds, |timing| timing.seconds))
}

fn overrules(timing: &Timing, plan: &Plan, closed_form: f64) -> bool {
    plan.formula.accuracy != Accuracy::Exact
        || (timing.seconds - closed_form).abs() > NEGLIGIBLE * closed_form
}

/// Follows a plan, tells an observer all that happens, and gives its time.
pub(crate) fn observe(setup: &Setup, plan: &Plan, observer: &mut dyn Observer) -> Result<f64> {
    let layout = plan.layout(setup, setup.elements);
    ports::follow_with(&plan.schedule, &layout, setup.hardware, Some(observer))?;
    time(setup, plan)
}

/// [`time`] as if the vector could be cut anywhere, which is smooth in the size.
pub(crate) fn seconds(setup: &Setup, plan: &Plan) -> Result<f64> {
    let timing = if plan.formula.accuracy != Accuracy::Exact { timing(setup, plan)? } else { None };
    Ok(timing.map_or_else(|| Evaluation::of(setup, plan).seconds, |timing| timing.seconds))
}

fn timing(setup: &Setup, plan: &Plan) -> Result<Option<Timing>> {
    let layout = plan.layout(setup, setup.elements);
    plan.schedule
        .can_be_tracked()
        .then(|| follow(&plan.schedule, &layout, setup.hardware))
        .transpose()
}

/// Adds `seconds` to the phase called `name`, which goes last if it is new.
fn add_to_phase(phases: &mut Vec<PhaseCost>, name: &Msg, seconds: f64) {
    match phases.iter_mut().find(|phase| phase.name == *name) {
        Some(phase) => phase.seconds += seconds,
        None => phases.push(PhaseCost { name: name.clone(), seconds }),
    }
}
