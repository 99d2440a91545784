//! The scenario that is left when a rank is lost.

use crate::algorithms;
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::data::{Block, Inputs};
use crate::execute::Job;
use crate::scenario::Prepared;
use crate::schedule::Collective;
use crate::topology::{Fabric, LinkName, Placement};

/// Generated inputs of more values than this are generated anew, rather than written out.
const MOST_WRITTEN: u64 = 2048;

/// A key's new text, or none to remove it. A later entry overrides an earlier one.
type Changes = Vec<(&'static str, Option<String>)>;

/// The changes that take a rank out of a scenario. The others keep their
/// ids, their data and their group. What results can be run, or else the error says why nothing can.
pub fn without(prepared: &Prepared, lost: usize) -> Result<Changes> {
    let mut prepared = prepared.clone();
    prepared.pairs.extend(["fault", "flaw"].map(|key| (key.into(), String::new())));
    let job = prepared.scenario()?.job()?;
    let (setup, survivors) = (&job.setup, Survivors { job: &job, lost });
    let rejection =
        |why: Msg| Error::conflict("rank", msg!("rank {0} cannot be left out: {1}", lost, why));
    if lost >= setup.ranks {
        return Err(rejection(msg!("the ranks are 0 to {0}.", setup.ranks - 1)));
    }
    if job.plan.schedule.goal.inputs_beside(lost) == 1
        && job.plan.schedule.goal.first_group.is_some()
    {
        return Err(rejection(msg!(
            "it is the only rank of its group, so the other group would have nothing to receive."
        )));
    }
    if setup.ranks == 1 {
        return Err(rejection(msg!("one rank must remain.")));
    }
    if setup.algorithm.name == algorithms::SCHEDULE.name {
        return Err(rejection(msg!("a schedule file is for one number of ranks.")));
    }
    // Whoever runs a program or a synthesized schedule makes it anew, so the rest is tried without it.
    let is_remade = job.plan.is_written || setup.is_synthesized();
    prepared.pairs.extend(is_remade.then(|| ("algorithm".into(), String::new())));
    let after = |changes: &Changes| {
        let changed =
            changes.iter().map(|(key, text)| (key.to_string(), text.clone().unwrap_or_default()));
        let mut after = prepared.clone();
        after.pairs.extend(changed);
        after.scenario()?.job()
    };
    let fabric_after = |changes: &Changes| fabric(&after(changes).ok()?);
    let common = [survivors.identities(), survivors.data()].concat();
    if let Some(before) = fabric(&job) {
        let in_place = [common.clone(), survivors.in_place(&before.seats)].concat();
        let is_same = |now: Fabric| now.topology.endpoints() == before.topology.endpoints();
        if fabric_after(&in_place).is_some_and(is_same) {
            return Ok(in_place);
        }
    }
    let mut closed_up = [common, survivors.closed_up()].concat();
    if fabric_after(&closed_up).is_none() {
        closed_up.extend([("slow", None), ("cut", None)]);
    }
    after(&closed_up).map(|_| closed_up).map_err(|error| rejection(error.reason.clone()))
}

/// A run needs no network, so a scenario that runs may have none that works.
fn fabric(job: &Job) -> Option<Fabric> {
    job.setup.fabric(&job.plan.schedule).ok()
}

fn list(entries: impl Iterator<Item = String>) -> Option<String> {
    Some(entries.collect::<Vec<_>>().join(",")).filter(|text| !text.is_empty())
}

struct Survivors<'a> {
    job: &'a Job,
    lost: usize,
}

impl Survivors<'_> {
    fn ranks(&self) -> impl Iterator<Item = usize> {
        (0..self.job.setup.ranks).filter(|&rank| rank != self.lost)
    }

    fn renumbered(&self, rank: usize) -> Option<usize> {
        (rank != self.lost).then(|| rank - usize::from(rank > self.lost))
    }

    /// The keys that count ranks or name them.
    fn identities(&self) -> Changes {
        let setup = &self.job.setup;
        let id = |rank: usize| setup.ids.as_ref().map_or(rank.to_string(), |ids| ids[rank].clone());
        let root = self.renumbered(setup.root).filter(|&root| root > 0);
        let late = |&(rank, seconds): &(usize, f64)| {
            Some(format!("{}:{seconds}s", self.renumbered(rank)?))
        };
        let mut changes = vec![
            ("ids", list(self.ranks().map(id))),
            ("root", root.map(|root| root.to_string())),
            ("late", list(setup.network.impairments.late.iter().filter_map(late))),
        ];
        changes.extend(["ranks", "fault", "flaw"].map(|key| (key, None)));
        // A grid of one rank fewer has other axes.
        let given = setup.options.given().iter();
        let kept = given.clone().filter(|(name, _)| !["first", "size"].contains(name));
        let first = self.job.plan.schedule.goal.first_group;
        if first.is_some() || kept.clone().count() < given.count() {
            let first =
                first.map(|first| format!("first={}", first - usize::from(self.lost < first)));
            let options = list(kept.map(|(name, value)| format!("{name}={value}")).chain(first));
            let options = options.map_or(String::new(), |options| format!(":{options}"));
            changes.push(("algorithm", Some(format!("{}{options}", setup.algorithm.name))));
        }
        changes
    }

    fn data(&self) -> Changes {
        let (job, setup) = (self.job, &self.job.setup);
        let (goal, count) = (job.plan.schedule.goal, job.layout.elements());
        // In these, a block is the lost rank's own or is meant for it alone, and goes with it.
        let has_own_block = matches!(
            goal.collective,
            Collective::Allgather | Collective::Gather | Collective::Alltoall
        );
        let own = job.layout.range(&job.plan.schedule.chunks_of(match has_own_block {
            true => self.lost..self.lost + 1,
            false => 0..0,
        }));
        let mut changes = Vec::new();
        if has_own_block && setup.count.is_some() {
            changes.extend([
                ("shape", None),
                ("count", Some((count - (own.end - own.start)).to_string())),
            ]);
        }
        if matches!(job.inputs, Inputs::Rows(_))
            || (goal.blocks() == 1 && (1..=MOST_WRITTEN).contains(&(count * setup.ranks as u64)))
        {
            let row = |rank| {
                let mut block = Block::zeroed(job.layout.bytes() as usize);
                job.inputs.fill(setup.dtype, rank, 0, &mut block);
                let mut texts = setup.dtype.texts(&block);
                texts.drain(own.start as usize..own.end as usize);
                format!("[{}]", texts.join(","))
            };
            changes.push(("inputs", list(self.ranks().map(row)).map(|rows| format!("[{rows}]"))));
            changes.push(("bytes", Some(setup.bytes().to_string())));
        }
        changes
    }

    /// On a network that stays as it is, everyone stays on their endpoint, and so in their node.
    fn in_place(&self, seats: &[usize]) -> Changes {
        let is_linear = self.ranks().enumerate().all(|(now, rank)| seats[rank] == now);
        let listed = list(self.ranks().map(|rank| seats[rank].to_string()));
        vec![("placement", listed.filter(|_| !is_linear))]
    }

    /// On a network that shrinks, the endpoints after the lost one move up, with their slow and cut links.
    fn closed_up(&self) -> Changes {
        let setup = &self.job.setup;
        let end = |name: &str| match name.strip_prefix('h').and_then(|number| number.parse().ok()) {
            Some(endpoint) => Some(format!("h{}", self.renumbered(endpoint)?)),
            None => Some(name.to_owned()),
        };
        let link = |LinkName { from, to, card }: &LinkName| {
            let card = card.map_or(String::new(), |card| format!("@{card}"));
            let name = format!("{}>{}{card}", end(from)?, end(to)?);
            (setup.network.placement == Placement::Linear).then_some(name)
        };
        let slow = |(name, times): &(LinkName, f64)| Some(format!("{}:{times}", link(name)?));
        let mut changes = vec![
            ("slow", list(setup.network.impairments.slow.iter().filter_map(slow))),
            ("cut", list(setup.network.impairments.cut.iter().filter_map(link))),
        ];
        changes.extend(
            matches!(setup.network.placement, Placement::Listed(_)).then_some(("placement", None)),
        );
        changes
    }
}
