use super::Point;
use crate::error::{Error, Result};
use crate::limits;
use crate::scenario::Scenario;
use crate::words::grouped;
use serde::Serialize;

/// A scenario's network as plain data.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Drawing {
    /// The endpoints, then the switches.
    pub vertices: Vec<Vertex>,
    /// The vertices that each cable joins; in a tree, the parent first.
    pub cables: Vec<[usize; 2]>,
}

/// An endpoint or a switch.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Vertex {
    /// `h0`, `h1`, … for endpoints.
    pub name: String,
    /// The participant that sits here.
    pub participant: Option<usize>,
    /// That participant's node id, where the scenario gives ids.
    pub id: Option<String>,
    /// Where to draw it.
    pub at: Point,
}

impl Drawing {
    /// Lays the network of some participants out in a frame that is `aspect` times as wide as it is tall.
    pub fn of(scenario: &Scenario, participants: usize, aspect: f64) -> Result<Self> {
        if participants > limits::RUN_RANKS {
            let most = grouped(limits::RUN_RANKS as u64);
            return Err(Error::limit(
                "ranks",
                format!("the limit for listing a network is {most} ranks."),
            ));
        }
        let network = scenario.network(participants)?;
        let endpoints =
            (0..network.endpoints()).map(|endpoint| (format!("h{endpoint}"), Some(endpoint)));
        let vertices = endpoints
            .chain(network.switches().into_iter().map(|name| (name, None)))
            .zip(network.positions(aspect))
            .map(|((name, participant), at)| {
                let id = participant.and_then(|rank| scenario.ids.as_ref()?.get(rank).cloned());
                Vertex { name, participant, id, at }
            });
        Ok(Self { vertices: vertices.collect(), cables: network.cables() })
    }
}
