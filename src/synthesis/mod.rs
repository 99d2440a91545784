//! Makes a schedule for one network and size: it packs trees on the fabric's own routes, orders their
//! messages, and keeps the result only if no algorithm of the catalogue is as fast.
//!
//! Work is counted and chance is hashed, so a scenario always gives the same schedule.

mod brief;
mod chart;
mod crowd;
mod design;
mod messages;
mod packing;
mod report;
mod rivals;
mod sequence_search;
mod sequencing;
mod stream_search;
mod streaming;
mod ways;

pub use chart::chart;
pub use report::{Branch, Forest, Rival, Synthesis, Tree};

use crate::algorithms::{Plan, Setup, Synthesized};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::words::grouped;
use crate::network::{Budget, Finish, Limits, MILLISECOND, Progress, finish_by};
use crate::schedule::{Collective, Transfers};
use brief::{Candidate, blocks};
use design::Designer;
use rivals::Rivals;
use std::sync::Arc;

/// An algorithm of the catalogue within this factor of the lower bound leaves nothing to look for.
const GOOD_ENOUGH: f64 = 1.01;
/// The trees of the small version, and its chunks.
const FEW_TREES: usize = 4;
const FEW_CHUNKS: usize = 16;
/// The most that the option `trees` can ask for.
const MOST_ASKED: usize = 128;

/// The schedule for a setup whose algorithm is `synthesized`.
pub fn synthesize(setup: &Setup, progress: Progress) -> Result<Synthesized> {
    let usual_work = (50 + 6 * setup.ranks as u64) * MILLISECOND;
    within(setup, &mut Budget::new(usual_work, progress))
}

fn within(setup: &Setup, budget: &mut Budget) -> Result<Synthesized> {
    let asked_trees = check(setup)?;
    let limits = Limits::of(setup, None, &mut |_| budget.spend(MILLISECOND).is_ok())?;
    let mut rivals = Rivals::of(setup, limits.fabric.topology.cards())?;
    let stand_in =
        |(rival, _): (Setup, f64)| Ok(Synthesized { stand_in: rival.spelled(), ..made(setup, []) });
    if setup.ranks == 1 || setup.elements == 0 {
        return stand_in(rivals.best(limits.seconds(setup), budget)?);
    }
    if asked_trees.is_none()
        && let Some(rival) = rivals.fastest(GOOD_ENOUGH * limits.seconds(setup), budget)?
    {
        return stand_in(rival);
    }

    let designer = Designer::new(setup, &limits, budget)?;
    let small = |trees: usize, budget: &mut Budget| {
        let segments = setup.elements.min(FEW_CHUNKS as u64) as usize / trees;
        designer.best(Some([trees, segments.max(1)]), budget)
    };
    if let Some(trees) = asked_trees {
        return Ok(made(setup, [small(trees, budget)?.transfers]));
    }
    let (mut full, blocks) = (designer.best(None, budget)?, blocks(setup));
    let is_watched =
        setup.ranks <= limits::STAGE_RANKS && full.transfers.chunks() > FEW_CHUNKS.max(blocks);
    let few = if blocks > 1 { blocks } else { FEW_TREES };
    let mut small = is_watched.then(|| small(few, budget)).transpose()?;
    if let Some(faster) = small.take_if(|small| small.seconds <= full.seconds) {
        full = faster;
    }
    match as_fast(setup, &full, &mut rivals, budget)? {
        Some(rival) => stand_in(rival),
        None => Ok(made(setup, [full].into_iter().chain(small).map(|version| version.transfers))),
    }
}

/// Rejects what is past the limits, and gives the option `trees`.
fn check(setup: &Setup) -> Result<Option<usize>> {
    setup.algorithm.check(setup.collective)?;
    if setup.ranks > limits::SYNTHESIZED_RANKS {
        let why = msg!(
            "the limit for a synthesized schedule is {0} ranks. Use fewer, or choose another algorithm.",
            limits::SYNTHESIZED_RANKS
        );
        return Err(Error::limit("ranks", why));
    }
    if setup.topology()?.facts().links > limits::SYNTHESIZED_CABLES {
        let most = grouped(limits::SYNTHESIZED_CABLES);
        return Err(Error::limit(
            "topology",
            msg!("the limit for a synthesized schedule is {0} cables.", most),
        ));
    }
    let trees = setup.options.whole("trees", 1..=MOST_ASKED)?;
    if trees.is_some() && setup.collective != Collective::Allreduce {
        let why = msg!(
            "trees is for an allreduce, since here each rank's block needs its own. Leave it out."
        );
        return Err(Error::conflict("algorithm", why));
    }
    Ok(trees)
}

fn made(setup: &Setup, versions: impl IntoIterator<Item = Arc<Transfers>>) -> Synthesized {
    let (asked, versions) = (Synthesized::question(setup), versions.into_iter().collect());
    Synthesized { asked, versions, stand_in: String::new() }
}

/// The catalogue's best, if it is as fast as a schedule. Streams are slow to simulate, so where one
/// has a time that it cannot exceed, it is only simulated if a rival lies between that and its estimate.
fn as_fast(
    setup: &Setup,
    own: &Candidate,
    rivals: &mut Rivals,
    budget: &mut Budget,
) -> Result<Option<(Setup, f64)>> {
    let deadline = match own.at_most {
        None => f64::INFINITY,
        Some(seconds) => match rivals.fastest(seconds, budget)? {
            None => return Ok(None),
            Some(rival) if rival.1 <= own.seconds => return Ok(Some(rival)),
            Some((_, seconds)) => seconds,
        },
    };
    let own = Setup {
        synthesized: Some(Arc::new(made(setup, [own.transfers.clone()]))),
        ..setup.clone()
    };
    let progress = &mut |_| budget.spend(MILLISECOND).is_ok();
    let (Finish::At(seconds) | Finish::NotBefore(seconds)) =
        finish_by(&own, &Plan::of(&own)?, deadline, progress)?;
    rivals.fastest(seconds, budget)
}
