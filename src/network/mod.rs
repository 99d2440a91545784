//! The network model. A message holds its sender's port for α, waits out its route's delays, drains at its
//! max-min fair share of every link on the route, and is taken in when its receiver's port is free.
//! Steps are not global barriers.

mod budget;
mod chart;
mod convoy;
mod cuts;
mod deadline;
mod difference;
mod driver;
mod flows;
mod fluid;
mod kept;
mod loads;
mod lower_bound;
mod marks;
mod ports;
mod ranking;
mod reason;
mod refusals;
mod remarks;
mod residual;
mod router;
mod routes;
mod snapshot;
mod timeline;
mod timetable;

pub use crate::cost::Observer;
pub(crate) use budget::{Budget, MILLISECOND, if_possible, least_effort};
pub use chart::chart;
pub(crate) use chart::{Bounds, by_worth};
pub(crate) use deadline::{Finish, finish_by};
pub use flows::{Case, CaseLink, CaseMessage, CaseRoute, FlowTimes, simulate_flows};
pub use loads::{LinkLoad, Loads};
pub use lower_bound::Limits;
pub use marks::marks;
pub use ranking::{Entry, LeftOut, MapAxes, Ranking};
pub use reason::LowerBound;
pub(crate) use refusals::check_flows;
pub(crate) use router::Router;
pub use snapshot::Snapshot;
pub use timeline::{Row, Timeline};
pub use timetable::{Passage, Timetable};

use crate::algorithms::Plan;
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::base::math::all_but_one;
use crate::base::msg::Msg;
use crate::cost::{self, Evaluation, bus_factor};
use driver::Driver;
use serde::Serialize;
use timeline::Recorder;

/// Hears the share of the work that is done, about once a millisecond, and says whether to go on.
pub type Progress<'a> = &'a mut dyn FnMut(f64) -> bool;

/// Where the time on the critical path goes, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Parts {
    /// A rank's late start.
    pub late: f64,
    /// α, waiting for a port, and the links' delays.
    pub startup: f64,
    /// Draining, as long as it would take each message alone.
    pub transfer: f64,
    /// What sharing links adds to that.
    pub contention: f64,
    /// Combining.
    pub combining: f64,
}

/// What a scenario takes on its network.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Simulation {
    /// The name of what was simulated, after any fallback.
    pub algorithm: &'static str,
    /// When the last participant ends.
    pub seconds: f64,
    /// Its time in the textbook model.
    pub textbook: f64,
    /// One sentence on why the two times differ, if they do by more than 10%.
    pub difference: Option<Msg>,
    /// The textbook's lower bound, where it holds on this network too.
    pub textbook_bound: Option<f64>,
    /// No algorithm in which only ranks combine takes less on this network.
    pub lower_bound: f64,
    /// Whether only ranks combine in this one, so that the bound holds for it.
    pub is_bounded: bool,
    /// The messages sent.
    pub messages: u64,
    /// One sentence that names the bottleneck.
    pub bottleneck: Msg,
    /// Says that it leaves some of a node's cards idle, if it does. It is also among the notes.
    pub idle_cards: Option<Msg>,
    /// Gives the links' rates, where those are achieved and not nominal. It is also among the notes.
    pub achieved_rates: Option<Msg>,
    /// Says that the times are approximate, if they are. It is also among the notes.
    pub approximation: Option<Msg>,
    /// The link that it names, if it names one.
    pub bottleneck_link: Option<LinkLoad>,
    /// The link that is full for longest; none if no link limits anything.
    pub busiest_link: Option<LinkLoad>,
    /// The parts of `seconds`, along one critical path.
    pub parts: Parts,
    /// The time that its messages drain for, with 1 in place of (P−1)/P, if its closed form has that shortcut.
    pub shortcut: Option<f64>,
    /// `bytes / seconds`; none where it takes no time.
    pub algbw: Option<f64>,
    /// `algbw` scaled as nccl-tests does.
    pub busbw: Option<f64>,
    /// What the user should know, such as why another algorithm was simulated.
    pub notes: Vec<Msg>,
}

/// A simulation, with what its pictures are drawn from.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SimulationReport {
    /// The figures.
    pub simulation: Simulation,
    /// The links over the whole run.
    pub loads: Loads,
    /// The participants over time.
    pub timeline: Timeline,
}

/// Simulates any plan on a scenario's network.
pub fn simulate_plan(setup: &Setup, plan: &Plan, progress: Progress) -> Result<Simulation> {
    let mut driver = Driver::new(setup, plan)?;
    driver.run(progress)?;
    Simulation::of(&driver, setup, plan, progress)
}

/// A plan's time alone, which is quicker to find than a whole [`Simulation`].
pub fn seconds(setup: &Setup, plan: &Plan) -> Result<f64> {
    let time = budget::Budget::new(u64::MAX, &mut |_| true).time(setup, plan, u64::MAX)?;
    Ok(time.unwrap_or(f64::INFINITY))
}

/// Simulates a plan, tells an observer all that happens, and gives its time.
pub fn observe(setup: &Setup, plan: &Plan, observer: &mut dyn Observer) -> Result<f64> {
    let mut driver = Driver::new(setup, plan)?;
    driver.observer = Some(observer);
    driver.run(&mut |_| true)?;
    Ok(driver.fluid.now)
}

/// A plan's time, and its links over the whole run.
pub(crate) fn loads(setup: &Setup, plan: &Plan, progress: Progress) -> Result<(f64, Loads)> {
    let mut driver = Driver::new(setup, plan)?;
    driver.run(progress)?;
    Ok((driver.fluid.now, driver.loads()))
}

impl SimulationReport {
    /// Simulates a scenario and records it.
    pub(crate) fn of(setup: &Setup, progress: Progress) -> Result<Self> {
        let plan = Plan::of(setup)?;
        let mut recorder;
        let mut driver = Driver::new(setup, &plan)?;
        recorder = Recorder::new(&plan.schedule);
        driver.recorder = Some(&mut recorder);
        driver.run(progress)?;
        let simulation = Simulation::of(&driver, setup, &plan, progress)?;
        let (critical, loads) = (driver.critical, driver.loads());
        drop(driver);
        Ok(Self { timeline: recorder.finish(&critical, simulation.seconds), simulation, loads })
    }
}

impl Simulation {
    fn of(driver: &Driver, setup: &Setup, plan: &Plan, progress: Progress) -> Result<Self> {
        let (seconds, (bottleneck, bottleneck_link)) = (driver.fluid.now, driver.bottleneck());
        let parts = driver.critical.parts;
        let algbw = (seconds > 0.0).then(|| setup.bytes() as f64 / seconds);
        let textbook = cost::time(setup, plan)?;
        let is_networked = setup.machine()?.is_some_and(|machine| machine.nodes > 1);
        let idle_cards = remarks::idle_cards(driver, setup, plan);
        let achieved_rates = remarks::achieved_rates(&driver.fabric, is_networked);
        Ok(Self {
            algorithm: plan.algorithm.name,
            seconds,
            textbook,
            difference: difference::explain(setup, plan, driver, textbook, progress)?,
            textbook_bound: difference::textbook_bound(setup, plan, &driver.fabric),
            lower_bound: Limits::kept(setup, plan.schedule.goal.first_group, progress)?
                .seconds(setup),
            is_bounded: plan.schedule.helpers == 0,
            messages: driver.messages,
            bottleneck,
            idle_cards,
            achieved_rates,
            approximation: driver.fluid.tolerance.note(),
            bottleneck_link,
            busiest_link: driver.busiest(),
            parts,
            shortcut: Evaluation::of(setup, plan)
                .has_shortcut
                .then(|| (parts.transfer + parts.contention) / all_but_one(setup.ranks)),
            algbw,
            busbw: algbw.map(|algbw| algbw * bus_factor(setup.collective, setup.ranks)),
            notes: plan.notes.clone(),
        })
    }
}
