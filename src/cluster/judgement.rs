//! The verdict, and the reason for it.

use super::causes::CauseKind;
use super::evidence::{self, Evidence};
use super::facts::Source;
use super::job::Job;
use super::limit::Limit;
use super::machines::Machines;
use super::rows::{Row, largest, peak};
use super::standing::Standing;
use serde::Serialize;

/// Where the GPUs are not known, a run is healthy from this share of its links' rate on.
const HEALTHY_SHARE: f64 = 0.7;

/// So many causes are worth an operator's time.
const MOST_CAUSES: usize = 4;

/// A verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Health {
    /// It measures what such a machine should.
    Healthy,
    /// Something is wrong with it.
    Slow,
    /// The log or the description does not suffice.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    WithinRange,
    NearLinkRate,
    BelowRange,
    /// A fault shows whatever the machine is.
    Fault,
    /// Healthy or slow, according to a guess.
    Guess,
    Impossible,
    TooSmall,
    /// There is no range to hold it against.
    NoRange,
}

impl Reason {
    pub fn health(self) -> Health {
        match self {
            Self::WithinRange | Self::NearLinkRate => Health::Healthy,
            Self::BelowRange | Self::Fault => Health::Slow,
            _ => Health::Unknown,
        }
    }
}

pub struct Judgement {
    pub reason: Reason,
    /// The likeliest first.
    pub evidence: Vec<Evidence>,
}

impl Judgement {
    pub fn of(job: &Job, rows: &[Row], machines: Option<&Machines>, limit: Option<&Limit>) -> Self {
        let in_table = evidence::in_table(job, rows);
        let in_lines = evidence::in_lines(job, machines.map(|own| &own.usual));
        let by_rate = match machines {
            Some(machines) => against_range(job, rows, machines),
            None => against_link(job, limit),
        };
        let is_certain = |(kind, _): &Evidence| match kind {
            // A machine's file lists only cards that have RDMA.
            CauseKind::Sockets => {
                job.fabric.source == Source::Given
                    || job.cards.is_some_and(|cards| cards.source == Source::File)
            }
            CauseKind::P2pOff => job.gpu.is_some_and(|gpu| !gpu.is_guessed()),
            _ => false,
        };
        let reason = match by_rate {
            Reason::BelowRange => by_rate,
            _ if !in_table.is_empty() => Reason::Fault,
            _ if by_rate.health() == Health::Unknown && in_lines.iter().any(is_certain) => {
                Reason::Fault
            }
            _ => by_rate,
        };
        let mut evidence = in_table;
        if by_rate.health() != Health::Healthy {
            evidence.extend(in_lines);
        }
        // What the log shows outright leaves no need to guess from the plateau.
        let is_explained = evidence.iter().any(|own| own.0 != CauseKind::WrongResults);
        if let Some(machines) = machines.filter(|_| by_rate == Reason::BelowRange && !is_explained)
        {
            let is_guessed = job.cards.is_none() || job.card_rate.is_none();
            let suspects = evidence::in_plateau(job, &machines.usual, peak(largest(rows)).busbw);
            evidence.extend(
                suspects.into_iter().filter(|own| !(is_guessed && own.0 == CauseKind::FewerCards)),
            );
        }
        evidence.truncate(MOST_CAUSES);
        Self { reason, evidence }
    }
}

/// Slow takes being slow for the poorest machine that it may be, and healthy takes matching the usual one.
fn against_range(job: &Job, rows: &[Row], machines: &Machines) -> Reason {
    let [usual, poorest] =
        [&machines.usual, &machines.poorest].map(|own| Standing::of(job, rows, own));
    match (usual, poorest) {
        (Standing::Impossible, _) => Reason::Impossible,
        (Standing::Within, _) => Reason::WithinRange,
        (Standing::TooSmall, _) => Reason::TooSmall,
        (Standing::Below, Standing::Below) => Reason::BelowRange,
        (Standing::Below, _) => Reason::Guess,
    }
}

fn against_link(job: &Job, limit: Option<&Limit>) -> Reason {
    match limit.filter(|limit| limit.is_certain && !job.ranks.is_guessed()) {
        Some(limit) if (HEALTHY_SHARE..=2.1).contains(&limit.share) => Reason::NearLinkRate,
        _ => Reason::NoRange,
    }
}
