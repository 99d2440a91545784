//! The verdict, and the reason for it.

use super::causes::CauseKind;
use super::evidence::{self, Evidence};
use super::facts::Source;
use super::job::Job;
use super::limit::Limit;
use super::machines::Machines;
use super::rows::{Row, plateau};
use super::standing::{MOST_OVER_CARDS, Standing};
use crate::base::msg::Msg;
use crate::gpu::{Machine, Model};
use serde::Serialize;

/// Where the GPUs are not known, a run is healthy from this share of its links' rate on.
const HEALTHY_SHARE: f64 = 0.7;

/// Below this share of a ring's rate, a healthy machine is worth a second look.
const LOW_SHARE: f64 = 0.85;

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
    /// What looks wrong in the log or the files, and yet has left the rate healthy.
    pub oddities: Vec<Msg>,
    /// Whether a healthy rate is well below even a ring's.
    pub is_low: bool,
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
        let (mut evidence, mut oddities) = (in_table, Vec::new());
        match by_rate.health() {
            Health::Healthy => oddities.extend(in_lines.into_iter().map(|own| own.1)),
            _ => evidence.extend(in_lines),
        }
        // What the log shows outright leaves no need to guess from the plateau.
        let is_explained = evidence
            .iter()
            .any(|own| ![CauseKind::WrongResults, CauseKind::Failure].contains(&own.0));
        if let Some(machines) = machines.filter(|_| by_rate == Reason::BelowRange && !is_explained)
        {
            let is_guessed = job.are_cards_guessed();
            let suspects = evidence::in_plateau(job, &machines.usual, plateau(rows).busbw);
            evidence.extend(
                suspects.into_iter().filter(|own| !(is_guessed && own.0 == CauseKind::FewerCards)),
            );
        }
        evidence.truncate(MOST_CAUSES);
        let is_low = reason == Reason::WithinRange
            && machines.is_some_and(|own| is_low(job, rows, &own.usual));
        Self { reason, evidence, oddities, is_low }
    }
}

fn is_low(job: &Job, rows: &[Row], machine: &Machine) -> bool {
    let (plain, row) = (Model { is_plain: true, ..machine.model() }, plateau(rows));
    let likely = plain.choose(job.series.collective, row.bytes, job.forced);
    plain.firmness(&likely) > 0.5 && likely.seconds < LOW_SHARE * row.seconds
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
        Some(limit) if (HEALTHY_SHARE..=MOST_OVER_CARDS).contains(&limit.share) => {
            Reason::NearLinkRate
        }
        _ => Reason::NoRange,
    }
}
