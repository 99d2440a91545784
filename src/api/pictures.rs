//! What the page's pictures of a scenario are drawn from.

use super::{annotated, notes_of_flaw};
use crate::base::error::Result;
use crate::cost::TimeModel;
use crate::network::{Progress, SimulationReport, Snapshot, Timetable};
use crate::scenario::Scenario;
use crate::topology::{Drawing, Room};

/// The network, laid out as in [`Drawing::of`].
pub fn drawing(scenario: &Scenario, room: Room, most_cables: u64) -> Result<Drawing> {
    let fabric = scenario.fabric(&scenario.plan()?.schedule)?;
    Drawing::of(&fabric, scenario.ranks, scenario.ids.as_deref(), room, most_cables)
}

/// A simulation, with the load of each link and a timeline.
pub fn simulation_report(scenario: &Scenario, progress: Progress) -> Result<SimulationReport> {
    let (flawed, report) = (notes_of_flaw(scenario)?, SimulationReport::of(scenario, progress)?);
    Ok(SimulationReport { simulation: annotated(report.simulation, scenario, flawed), ..report })
}

/// The messages of one tick on the network.
pub fn snapshot(scenario: &Scenario, tick: usize) -> Result<Snapshot> {
    Snapshot::of(scenario, &scenario.plan()?, tick)
}

/// When each message of a run is on its way, in either model.
pub fn timetable(scenario: &Scenario, model: TimeModel) -> Result<Timetable> {
    Timetable::of(scenario, &scenario.plan()?, model)
}
