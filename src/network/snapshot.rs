//! One step of the step clock on the network, as if all its messages set out together.

use super::Loads;
use super::fluid::Fluid;
use super::routes::Routes;
use crate::algorithms::Plan;
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::schedule::Step;

use serde::Serialize;

/// A step whose routes have more hops than this in all takes too long to draw.
const MOST_HOPS: usize = 100_000;
/// Up to this many messages are listed one by one.
const MOST_LISTED: usize = 256;

/// The messages of one step.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Snapshot {
    /// The phase's name.
    pub phase: Msg,
    /// What happens, as a sentence that follows the phase's name.
    pub caption: Msg,
    /// The links that they cross, each against the fullest; none if they are too many.
    pub loads: Option<Loads>,
    /// The vertices on each one's way and the NIC of each hop, if they are few.
    pub routes: Vec<[Vec<usize>; 2]>,
}

impl Snapshot {
    /// The step at a tick, from 0.
    pub fn of(setup: &Setup, plan: &Plan, tick: usize) -> Result<Self> {
        let (schedule, layout) = (&plan.schedule, plan.layout(setup, setup.elements));
        let Some((phase, within)) = schedule.phase_at(tick) else { return Ok(Self::default()) };
        let mut snapshot =
            Self { phase: phase.name.clone(), caption: phase.caption(within), ..Self::default() };
        if !schedule.can_be_followed() || schedule.scattered_chunks > 4 * MOST_HOPS as u64 {
            return Ok(snapshot);
        }
        let fabric = setup.fabric(schedule)?;
        let (mut routes, mut fluid, mut step) =
            (Routes::new(&fabric), Fluid::default(), Step::default());
        let (mut sent, mut hops) = (0, 0);
        for participant in 0..schedule.participants() {
            for lane in 0..schedule.lanes.len() {
                schedule.step_at(&layout, (participant, lane), tick, &mut step);
                for send in &step.sends {
                    let route =
                        *routes.between(&fabric, &mut fluid, (participant, send.to, send.card));
                    let bytes = layout.bytes_in(&send.span) as f64;
                    for hop in &fluid.hops[route.hops()] {
                        let pipe = &mut fluid.pipes[hop.other as usize];
                        (pipe.flows, pipe.bytes) = (pipe.flows + 1, pipe.bytes + bytes * hop.share);
                        // For now, the rate that its flows would like.
                        pipe.delay += route.rate * hop.share;
                    }
                    (sent, hops) = (sent + 1, hops + route.hops().len());
                    if sent + hops > MOST_HOPS {
                        return Ok(Self { routes: Vec::new(), ..snapshot });
                    }
                    if sent <= MOST_LISTED {
                        snapshot.routes.push(fabric.stops(participant, send.to, send.card));
                    }
                }
            }
        }
        if sent > MOST_LISTED {
            snapshot.routes.clear();
        }
        for pipe in &mut fluid.pipes {
            (pipe.most_flows, pipe.delay) = (pipe.flows, pipe.delay - pipe.capacity * (1.0 + 1e-9));
        }
        fluid.used.extend(0..fluid.pipes.len() as u32);
        let seconds = fluid.pipes.iter().map(|pipe| pipe.bytes / pipe.capacity).fold(0.0, f64::max);
        Ok(Self {
            loads: Some(Loads::of((&fabric, &routes), &fluid, seconds, !setup.runs_trees())),
            ..snapshot
        })
    }
}
