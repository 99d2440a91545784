use super::{Diagram, Fabric, Facts, Point, Room};

use crate::base::error::{Error, Result};
use crate::base::limits;

use crate::base::words::grouped;
use serde::Serialize;

/// A scenario's network as plain data.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Drawing {
    /// The number of endpoints.
    pub endpoints: usize,
    /// The number of ranks. Later participants are servers or switches that reduce.
    pub ranks: usize,
    /// The endpoints, then the switches.
    pub vertices: Vec<Vertex>,
    /// The vertices that each cable joins; in a tree, the parent first.
    pub cables: Vec<[usize; 2]>,
    /// Its link count, diameter and bisection, before any cut.
    pub facts: Facts,
    /// `(from, to, times, NIC)` of each slowed link.
    pub slow: Vec<(usize, usize, f64, usize)>,
    /// `[from, to, NIC]` of each cable that is cut.
    pub cut: Vec<[usize; 3]>,
    /// What makes it look like its hardware.
    pub diagram: Diagram,
}

/// An endpoint or a switch.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Vertex {
    /// `h0`, `h1`, … for endpoints.
    pub name: String,
    /// The participant that sits here; of several, the first.
    pub participant: Option<usize>,
    /// That participant's node id, where the scenario gives ids.
    pub id: Option<String>,
    /// Where to draw it.
    pub at: Point,
}

impl Drawing {
    /// Lays a network out. If it has more than `most_cables`, they are left out.
    pub fn of(
        fabric: &Fabric,
        ranks: usize,
        ids: Option<&[String]>,
        room: Room,
        most_cables: u64,
    ) -> Result<Self> {
        if fabric.vertices() > limits::DRAWN_VERTICES {
            let most = grouped(limits::DRAWN_VERTICES as u64);
            return Err(Error::limit(
                "topology",
                msg!("the limit for listing a network is {0} vertices.", most),
            ));
        }
        let mut diagram = fabric.topology.diagram(room);
        let places = std::mem::take(&mut diagram.places).into_iter().enumerate();
        let mut vertices: Vec<_> = places
            .map(|(vertex, at)| Vertex {
                name: fabric.name(vertex),
                participant: None,
                id: None,
                at,
            })
            .collect();
        for (participant, &seat) in fabric.seats.iter().enumerate().rev() {
            vertices[seat].participant = Some(participant);
            vertices[seat].id = ids.and_then(|ids| ids.get(participant).cloned());
        }
        let facts = fabric.topology.facts();
        Ok(Self {
            endpoints: fabric.topology.endpoints(),
            ranks,
            vertices,
            diagram,
            cables: if facts.links > most_cables {
                Vec::new()
            } else {
                fabric.cables("topology")?
            },
            facts,
            slow: fabric
                .slow
                .iter()
                .map(|(link, times)| (link.from, link.to, *times, link.card))
                .collect(),
            cut: fabric.cut.iter().map(|link| [link.from, link.to, link.card]).collect(),
        })
    }
}
