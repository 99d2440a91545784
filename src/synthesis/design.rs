//! Chooses between putting messages in sequence and streaming them.

use super::brief::{Brief, Candidate};
use super::ways::Ways;
use super::{sequence_search, stream_search};
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::network::{Budget, Limits};

pub enum Designer<'a> {
    /// No two ways share a link.
    Apart(Brief<'a>),
    /// Some do. With it come those that share none, if they alone join all ranks.
    Shared(Brief<'a>, Option<Box<Brief<'a>>>),
}

impl<'a> Designer<'a> {
    pub fn new(setup: &'a Setup, limits: &'a Limits, budget: &mut Budget) -> Result<Self> {
        let ways = Ways::of(&limits.fabric, setup.network.routing, budget)?;
        let brief = |ways| Brief { setup, limits, ways };
        Ok(match ways.apart() {
            Some(apart) if apart.all.len() == ways.all.len() => Self::Apart(brief(apart)),
            apart => Self::Shared(brief(ways), apart.map(brief).map(Box::new)),
        })
    }

    /// The schedule that is expected to be fastest, with some number of trees and of segments if those are given.
    pub fn best(&self, cut: Option<[usize; 2]>, budget: &mut Budget) -> Result<Candidate> {
        let in_sequence = |brief, budget: &mut Budget| match cut {
            Some(cut) => sequence_search::with(brief, cut, budget),
            None => sequence_search::best(brief, budget),
        };
        let (shared, apart) = match self {
            Self::Apart(brief) => return in_sequence(brief, budget),
            Self::Shared(shared, apart) => (shared, apart),
        };
        let streams = match cut {
            Some(cut) => stream_search::with(shared, cut, budget)?,
            None => stream_search::best(shared, budget)?,
        };
        let sequence = apart.as_deref().map(|brief| in_sequence(brief, budget)).transpose()?;
        Ok(sequence.filter(|sequence| sequence.seconds <= streams.seconds).unwrap_or(streams))
    }
}
