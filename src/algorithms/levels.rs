//! Puts whole algorithms together as the levels of a larger one.

use super::Setup;
use super::{Accuracy, Algorithm, Formula, Letter, P, Plan, Workload};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::math::common_divisor;
use crate::base::msg::Msg;
use crate::base::options::Options;
use crate::schedule::{Collective, Owners, Phase, Schedule, Split, Teams, Terms};
use crate::topology::NetworkSpec;

/// One collective, run by many teams of ranks at once.
pub struct Level<'a> {
    pub name: Msg,
    /// What its captions start with.
    pub scope: Msg,
    pub algorithm: &'static Algorithm,
    pub collective: Collective,
    pub teams: &'a [Vec<usize>],
    /// The number of shards, and its letter. With more than one, team j works on shard j.
    pub shards: (usize, Letter),
    /// The blocks that its members start or end with.
    pub blocks: Blocks<'a>,
    /// The letter for the size of a team in the closed form.
    pub letter: Letter,
    /// The tier whose switches a reducing switch sits on, if the topology has one.
    pub tier: Option<usize>,
}

/// How the blocks of a level relate to those of the whole collective.
#[derive(Clone, Copy)]
pub enum Blocks<'a> {
    /// They need not: the level takes its shard as it comes.
    Any,
    /// Each member has its own block.
    Own,
    /// Member i of each team has the blocks of the ranks in group i.
    Of(&'a [Vec<usize>]),
}

impl Level<'_> {
    /// The algorithm's plan for each size of team, the largest first.
    fn plans(&self, setup: &Setup) -> Result<Vec<Plan>> {
        let (mut plans, mut below) = (Vec::new(), usize::MAX);
        while let Some(ranks) = self.teams.iter().map(Vec::len).filter(|&size| size < below).max() {
            let elements = setup.elements.div_ceil(self.shards.0 as u64);
            let workload = Workload {
                collective: self.collective,
                ranks,
                ids: None,
                root: 0,
                shape: None,
                elements,
                ..setup.workload.clone()
            };
            plans.push(Plan::of(&Setup {
                workload,
                network: NetworkSpec::plain_switch(),
                library: None,
                ..setup.with_algorithm(self.algorithm, Options::default())
            })?);
            below = ranks;
        }
        Ok(plans)
    }

    /// One plan's steps on all the teams of its size, whose helpers are added to `whole`.
    fn phase(&self, part: Schedule, whole: &mut Schedule) -> Phase {
        let ((shards, _), chunks, own_chunks) =
            (self.shards, whole.split.chunks(), part.split.chunks());
        let (mut members, mut starts) = (Vec::new(), Vec::new());
        for (index, team) in
            self.teams.iter().enumerate().filter(|(_, team)| team.len() == part.ranks)
        {
            starts.push(match self.blocks {
                Blocks::Any => index % shards * (chunks / shards),
                Blocks::Own => starts.len() * own_chunks,
                Blocks::Of(_) => 0,
            });
            members.extend(team);
            for helper in 0..part.helpers {
                let is_switch = part.on_switches.get(helper).is_some_and(Option::is_some);
                members.push(whole.participants());
                whole.helpers += 1;
                whole.on_switches.push(self.tier.filter(|_| is_switch).map(|tier| (tier, team[0])));
            }
        }
        whole.scattered_chunks += part.scattered_chunks * starts.len() as u64;
        // Lanes go in step with each other here, so that the next level starts after all of them.
        let lanes: Vec<_> =
            part.lanes.into_iter().map(|lane| Phase::sequence(self.name.clone(), lane)).collect();
        let terms = Terms::of(&lanes);
        let mut phase = Phase::abreast(lanes);
        phase.terms = terms;
        let (busy, teams, share) =
            (members.len(), Teams::new(members, starts), 1.0 / shards as f64);
        let (owners, blocks) = match self.blocks {
            Blocks::Any => return phase.in_teams(&teams, chunks / shards / own_chunks, share),
            Blocks::Own => (teams.owners(), part.ranks),
            Blocks::Of(groups) => (Owners::grouped(groups), whole.ranks),
        };
        whole.scattered_chunks += owners.scattered(busy, blocks);
        let (pieces, per_block) = (own_chunks / part.ranks, chunks / whole.ranks);
        phase.in_teams(&teams, 1, share).with_blocks_of(&owners, pieces, 0..per_block, per_block)
    }

    /// Adds a plan's closed form to `sum`, with its letters marked by `primes`.
    fn add_formula(&self, own: &Formula, primes: usize, sum: &mut Formula) {
        let rename = |letter: Letter| if letter == P { self.letter } else { letter.primed(primes) };
        for (index, factor) in own.factors.iter().enumerate() {
            let term = match factor.renamed(&rename) {
                _ if factor.constant() == Some(0) => continue,
                term if index > 0 && self.shards.0 > 1 => term.bracketed() / self.shards.1,
                term => term,
            };
            sum.factors[index] = sum.factors[index].clone().then(term);
        }
        for (letter, value, meaning) in &own.symbols {
            let meaning = meaning.with_ranks_letter(&self.letter.to_msg());
            sum.symbols.push((rename(*letter), *value, msg!("{0} in the {1}", meaning, self.name)));
        }
    }
}

/// The levels one after another, with the sum of their closed forms.
pub fn stack(algorithm: &'static Algorithm, setup: &Setup, levels: &[Level]) -> Result<Plan> {
    let blocks = if setup.collective == Collective::Allreduce { 1 } else { setup.ranks };
    let (mut plans, mut chunks) = (Vec::new(), blocks as u64);
    for level in levels {
        plans.push(level.plans(setup)?);
        for plan in &plans[plans.len() - 1] {
            let own = plan.schedule.split.chunks() as u64;
            let needed = match level.blocks {
                Blocks::Any => own * level.shards.0 as u64,
                _ => own / plan.schedule.ranks as u64 * blocks as u64,
            };
            chunks = (needed / common_divisor(chunks, needed))
                .saturating_mul(chunks)
                .min(limits::CHUNKS + 1);
        }
        if chunks > limits::CHUNKS {
            return Err(Split::too_many());
        }
    }
    let split = Split::nested([Split::Even(blocks), Split::Even(chunks as usize / blocks)])?;
    let mut schedule = Schedule::new(setup.ranks, split, vec![]);
    let (mut formula, mut copies_in_flight) = (Formula::exact(0, 0, 0), 1);
    // A level can start for some ranks while others are still in the one before.
    formula.accuracy = Accuracy::Estimate;
    for (position, (level, plans)) in levels.iter().zip(plans).enumerate() {
        level.add_formula(&plans[0].formula, position, &mut formula);
        copies_in_flight = copies_in_flight.max(plans[0].copies_in_flight / level.shards.0);
        let mut phases: Vec<_> =
            plans.into_iter().map(|plan| level.phase(plan.schedule, &mut schedule)).collect();
        let largest = std::mem::take(&mut phases[0].terms);
        let mut phase = Phase::abreast(phases).introduced(level.scope.clone());
        phase.terms = largest;
        schedule.lanes[0].push(phase);
    }
    Ok(Plan { copies_in_flight, ..Plan::new(algorithm, schedule, formula) })
}
