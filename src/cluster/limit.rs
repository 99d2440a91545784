//! The links that a run's busbw is a share of.

use super::given::Network;
use super::job::Job;
use super::rows::Row;
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::words::{quoted, rate};
use crate::gpu::Machine;

/// No algorithm and no number of cards makes busbw this many times the rate of a link.
const MAX_SHARE: f64 = 10_000.0;

pub struct Limit {
    /// Their nominal rate together.
    pub rate: f64,
    /// What they are, such as "a node's 4 NICs".
    pub what: Msg,
    /// The best busbw over that rate.
    pub share: f64,
    /// Whether nothing about them was guessed.
    pub is_certain: bool,
}

impl Limit {
    /// None where their rate is not known.
    pub fn of(job: &Job, machine: Option<&Machine>, peak: &Row) -> Result<Option<Self>> {
        let found =
            if job.is_networked(machine) { between(job, machine) } else { inside(job, machine) };
        let Some((whole, what, is_certain)) = found else { return Ok(None) };
        let share = peak.busbw / whole;
        if let Some(text) = job.given.text("bandwidth").filter(|_| share > MAX_SHARE) {
            let why = msg!(
                "{0} is far below the {1} that was measured. Check its unit, as in 100Gb/s; a bare number is bytes per second.",
                quoted(text),
                rate(peak.busbw)
            );
            return Err(Error::invalid("bandwidth", why));
        }
        Ok(whole.is_finite().then_some(Self { rate: whole, what, share, is_certain }))
    }
}

fn inside(job: &Job, machine: Option<&Machine>) -> Option<(f64, Msg, bool)> {
    let named = machine.filter(|_| job.gpu.is_some_and(|gpu| !gpu.is_guessed()));
    let whole = job.inside_rate.map(|own| own.value).or(named.map(|own| own.inside_rate));
    match (whole, &job.given.network) {
        (Some(whole), _) => Some((whole, msg!("a GPU's own links"), true)),
        (None, Network::Other) => between(job, None),
        (None, _) => None,
    }
}

fn between(job: &Job, machine: Option<&Machine>) -> Option<(f64, Msg, bool)> {
    let each = job.card_rate?.value;
    let cards = machine.map(|own| own.cards).or(job.cards.map(|own| own.value)).unwrap_or(1);
    let narrowed = job.given.host().and_then(|host| host.card_limit(each));
    if let Some(slot) = narrowed.filter(|slot| slot.rate < each * cards as f64) {
        return Some((slot.rate, slot.place, true));
    }
    let is_alone = job.hosts.is_some_and(|hosts| !hosts.is_guessed() && job.per_host() == 1);
    let is_certain = job.cards.is_some() || is_alone || matches!(job.given.network, Network::Other);
    let what = match cards {
        1 if machine.is_some() => msg!("one NIC"),
        1 => msg!("the link"),
        _ if is_certain => msg!("a node's {0} NICs", cards),
        _ => msg!("{0} NICs", cards),
    };
    Some((each * cards as f64, what, is_certain))
}
