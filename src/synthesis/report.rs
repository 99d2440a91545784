//! What was synthesized, for people: its trees, and the links' loads before and after.

use super::rivals::Rivals;
use crate::algorithms::{Plan, Setup};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::words::{grouped, modelled_time, short};
use crate::network::{Budget, Limits, Loads, MILLISECOND, Progress, loads};
use crate::schedule::{Act, Transfers};
use crate::topology::Fabric;
use serde::Serialize;

/// A synthesized schedule beside the catalogue's best and the lower bound.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Synthesis {
    /// How they compare, in full sentences.
    pub summary: Msg,
    /// No algorithm in which only ranks combine takes less.
    pub lower_bound: f64,
    /// The fastest algorithm of the catalogue.
    pub catalogue: Rival,
    /// The schedule; none where that algorithm is as fast.
    pub full: Option<Forest>,
    /// The small version that the stage plays, where there is one.
    pub small: Option<Forest>,
}

/// An algorithm of the catalogue on the network.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Rival {
    /// The algorithm, as a scenario writes it.
    pub algorithm: String,
    /// Its time.
    pub seconds: f64,
    /// Its links over the whole run.
    pub loads: Loads,
}

/// A schedule of trees.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Forest {
    /// Its time.
    pub seconds: f64,
    /// The chunks of each tree, which follow each other in the vector.
    pub segments: usize,
    /// Its links over the whole run.
    pub loads: Loads,
    /// Its trees.
    pub trees: Vec<Tree>,
}

/// The messages that one chunk takes.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tree {
    /// The rank that completes it.
    pub root: usize,
    /// Those that bring partial sums to the root; none in an allgather.
    pub up: Vec<Branch>,
    /// Those that hand the result on; none in a reduce-scatter.
    pub down: Vec<Branch>,
}

/// One message of a tree.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Branch {
    /// The sender.
    pub from: usize,
    /// The receiver.
    pub to: usize,
    /// The vertices on its way.
    pub route: Vec<usize>,
    /// The NIC of each hop.
    pub nics: Vec<usize>,
    /// The messages between the root and its far end, from 1.
    pub depth: usize,
}

impl Synthesis {
    /// The report on a setup to which a synthesized schedule is attached.
    pub fn of(setup: &Setup, progress: Progress) -> Result<Self> {
        let unasked =
            || Error::conflict("algorithm", msg!("this needs the algorithm synthesized."));
        let made = setup.synthesized.as_deref().ok_or_else(unasked)?;
        let setup = &made.asked_of(setup)?;
        let limits = Limits::of(setup, None, &mut |_| progress(0.0))?;
        let mut forests = Vec::new();
        for (at, transfers) in made.versions.iter().enumerate() {
            let own = Setup { has_few_segments: at > 0, ..setup.clone() };
            let (seconds, loads) = loads(&own, &Plan::of(&own)?, &mut |share| {
                progress(if at == 0 { share / 2.0 } else { 0.5 })
            })?;
            let trees = trees(transfers, &limits.fabric);
            forests.push(Forest { seconds, segments: transfers.segments, loads, trees });
        }
        let mut second_half = |share: f64| progress(0.5 + share / 2.0);
        let budget = &mut Budget::new(10 * setup.ranks as u64 * MILLISECOND, &mut second_half);
        let rival = match setup.stand_in()? {
            Some(rival) => rival,
            None => {
                Rivals::of(setup, limits.fabric.topology.cards())?
                    .best(limits.seconds(setup), budget)?
                    .0
            }
        };
        let (seconds, loads) =
            loads(&rival, &Plan::of(&rival)?, &mut |_| budget.spend(MILLISECOND).is_ok())?;
        let catalogue = Rival { algorithm: rival.spelled(), seconds, loads };
        let (lower_bound, mut forests) = (limits.seconds(setup), forests.into_iter());
        let (full, small) = (forests.next(), forests.next());
        Ok(Self {
            summary: summary(full.as_ref(), (rival.titled(), seconds), lower_bound),
            lower_bound,
            catalogue,
            full,
            small,
        })
    }
}

fn summary(full: Option<&Forest>, (rival, its_seconds): (Msg, f64), bound: f64) -> Msg {
    if its_seconds == 0.0 {
        return msg!("Nothing here takes any time, so there is nothing to improve.");
    }
    let takes = |seconds: f64| match seconds / bound {
        ..1.005 => msg!("{0}, which meets the lower bound", modelled_time(seconds)),
        ratio if ratio.is_finite() => {
            msg!("{0}, which is {1} times the lower bound", modelled_time(seconds), short(ratio))
        }
        _ => Msg::verbatim(modelled_time(seconds)),
    };
    let Some(Forest { seconds, segments, trees, .. }) = full else {
        return msg!(
            "The fastest schedule that was found is the built-in algorithm {0}. It takes {1}.",
            rival,
            takes(its_seconds)
        );
    };
    let count = match trees.len() {
        1 => msg!("one tree"),
        count => msg!("{0} trees", grouped(count as u64)),
    };
    msg!(
        "With {0} and {1}, it takes {2}. The best built-in algorithm, {3}, takes {4}.",
        count,
        plural!(trees.len() * segments, "{0} chunk", "{0} chunks"),
        takes(*seconds),
        rival,
        modelled_time(its_seconds)
    )
}

/// Reads each tree off the receives of its first chunk.
fn trees(transfers: &Transfers, fabric: &Fabric) -> Vec<Tree> {
    let mut trees = vec![Tree::default(); transfers.trees];
    for (lane, ends) in transfers.lanes.iter().enumerate() {
        let firsts =
            ends.iter().filter(|end| (end.chunk as usize).is_multiple_of(transfers.segments));
        for end in firsts.filter(|end| end.act != Act::Send) {
            let (from, to) = (end.peer as usize, lane / transfers.width);
            let [route, nics] = fabric.stops(from, to, (end.card as usize).checked_sub(1));
            let tree = &mut trees[end.chunk as usize / transfers.segments];
            let half = if end.act == Act::Combine { &mut tree.up } else { &mut tree.down };
            half.push(Branch { from, to, route, nics, depth: 0 });
        }
    }
    for tree in &mut trees {
        for (half, is_up) in [(&mut tree.up, true), (&mut tree.down, false)] {
            let ends = |branch: &Branch| {
                if is_up { (branch.to, branch.from) } else { (branch.from, branch.to) }
            };
            let mut parents = vec![None; transfers.ranks()];
            half.iter().map(ends).for_each(|(parent, child)| parents[child] = Some(parent));
            for branch in half.iter_mut() {
                let line: Vec<_> =
                    std::iter::successors(Some(ends(branch).0), |&rank| parents[rank]).collect();
                (branch.depth, tree.root) = (line.len(), line[line.len() - 1]);
            }
            half.sort_by_key(|branch| branch.depth);
        }
    }
    trees
}
