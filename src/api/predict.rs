//! What nccl-tests measures on a healthy machine, from its description alone.

use crate::algorithms::{Setup, forced_algo};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::cost::bus_factor;
use crate::gpu::{Algo, Machine, Protocol};
use crate::schedule::Collective;
use crate::topology::Impairments;
use serde::Serialize;

/// What a healthy machine measures at one size.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Expected {
    /// The size per rank.
    pub bytes: f64,
    /// The likely time.
    pub seconds: f64,
    /// The shortest time of the range in which healthy machines lie.
    pub low: f64,
    /// The longest.
    pub high: f64,
    /// The busbw of the likely time.
    pub busbw: f64,
    /// The least and the most busbw of the range.
    pub busbw_range: [f64; 2],
    /// NCCL's likely algorithm and protocol, such as `Ring LL128`.
    pub choice: String,
    /// That algorithm.
    pub algo: Algo,
    /// That protocol.
    pub protocol: Protocol,
}

impl Expected {
    /// What `machine` measures, with `forced` as `NCCL_ALGO`.
    pub fn of(machine: &Machine, collective: Collective, bytes: f64, forced: Option<Algo>) -> Self {
        let range = machine.model().expect(collective, bytes, forced);
        let (likely, moved) = (range.likely, bytes * bus_factor(collective, machine.ranks));
        Self {
            bytes,
            seconds: likely.seconds,
            low: range.low,
            high: range.high,
            busbw: moved / likely.seconds,
            busbw_range: [moved / range.high, moved / range.low],
            choice: likely.title(),
            algo: likely.algo,
            protocol: likely.protocol,
        }
    }
}

/// What a healthy machine measures, and what that rests on.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Prediction {
    /// The time at the scenario's size.
    #[serde(flatten)]
    pub expected: Expected,
    /// The machine as it was understood, and then what is taken for granted, in sentences.
    pub assumptions: Vec<Msg>,
    /// The ways in which the machine is unlike all that were fitted, in sentences.
    pub outside_data: Vec<Msg>,
}

/// The collectives that the prediction knows.
pub const PREDICTED: [Collective; 3] =
    [Collective::Allreduce, Collective::Allgather, Collective::ReduceScatter];

/// Predicts NCCL's time on the scenario's machine. It is a closed form, so any size and number of GPUs will do.
pub fn predict(setup: &Setup) -> Result<Prediction> {
    let machine = setup.machine()?.ok_or_else(|| {
        Error::invalid("gpu", msg!("a prediction is for real GPUs. Name them, such as h100."))
    })?;
    if setup.ranks < 2 {
        return Err(Error::conflict("ranks", msg!("a prediction needs at least 2 GPUs.")));
    }
    if !PREDICTED.contains(&setup.collective) {
        let why = msg!("the prediction knows allreduce, allgather and reduce-scatter.");
        return Err(Error::conflict("collective", why));
    }
    let forced = forced_algo(setup);
    let expected = Expected::of(&machine, setup.collective, setup.bytes() as f64, forced);
    let is_refused = forced.is_some_and(|algo| algo != Algo::Ring) && expected.algo == Algo::Ring;
    let assumptions = [
        (true, machine.description()),
        (
            true,
            plural!(
                machine.per_process,
                "Each process drives {0} GPU.",
                "Each process drives {0} GPUs."
            ),
        ),
        (machine.nodes > 1, msg!("The network does not block, and no other job uses it.")),
        (is_refused, msg!("The algorithm that was asked for cannot run here, so a ring does.")),
        (
            setup.network.impairments != Impairments::default(),
            msg!("Nothing is slow, cut or late, since the prediction is for a healthy machine."),
        ),
    ];
    let outside_data = machine.outside_data();
    let assumptions = assumptions.into_iter().filter(|each| each.0).map(|each| each.1);
    Ok(Prediction {
        expected,
        assumptions: assumptions.chain(outside_data.iter().cloned()).collect(),
        outside_data,
    })
}
