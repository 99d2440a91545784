//! Puts whole algorithms together as the levels of a larger one.

use super::Setup;
use super::{Accuracy, Algorithm, Formula, Letter, P, Plan, Workload};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::math::common_divisor;
use crate::base::msg::Msg;
use crate::base::options::Options;
use crate::schedule::{Collective, Phase, Schedule, Split, Teams, Terms};
use crate::topology::NetworkSpec;

/// The letter for the ranks in a node, which is also the number of shards.
pub const PER_NODE: Letter = Letter::new('G');

/// One collective, run by many teams of ranks at once.
pub struct Level<'a> {
    pub name: Msg,
    /// What its captions start with.
    pub scope: Msg,
    pub algorithm: &'static Algorithm,
    pub collective: Collective,
    pub teams: &'a [Vec<usize>],
    /// The number of shards. With more than one, team j works on shard j.
    pub shards: usize,
    /// The letter for the size of a team in the closed form.
    pub letter: Letter,
    /// The tier whose switches a reducing switch sits on, if the topology has one.
    pub tier: Option<usize>,
}

impl Level<'_> {
    /// The algorithm's plan for each size of team, the largest first.
    fn plans(&self, setup: &Setup) -> Result<Vec<Plan>> {
        let (mut plans, mut below) = (Vec::new(), usize::MAX);
        while let Some(ranks) = self.teams.iter().map(Vec::len).filter(|&size| size < below).max() {
            let elements = setup.elements.div_ceil(self.shards as u64);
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
        let (width, mut members, mut starts) =
            (whole.split.chunks() / self.shards, Vec::new(), Vec::new());
        for (index, team) in
            self.teams.iter().enumerate().filter(|(_, team)| team.len() == part.ranks)
        {
            members.extend(team);
            starts.push(index % self.shards * width);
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
        phase.in_teams(
            &Teams::new(members, starts),
            width / part.split.chunks(),
            1.0 / self.shards as f64,
        )
    }

    /// Adds a plan's closed form to `sum`, with its letters marked by `primes`.
    fn add_formula(&self, own: &Formula, primes: usize, sum: &mut Formula) {
        let rename = |letter: Letter| if letter == P { self.letter } else { letter.primed(primes) };
        for (index, factor) in own.factors.iter().enumerate() {
            let term = match factor.renamed(&rename) {
                _ if factor.constant() == Some(0) => continue,
                term if index > 0 && self.shards > 1 => term.bracketed() / PER_NODE,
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
    let (mut plans, mut chunks) = (Vec::new(), 1);
    for level in levels {
        plans.push(level.plans(setup)?);
        for plan in &plans[plans.len() - 1] {
            let needed = plan.schedule.split.chunks() as u64 * level.shards as u64;
            chunks = (needed / common_divisor(chunks, needed))
                .saturating_mul(chunks)
                .min(limits::CHUNKS + 1);
        }
        if chunks > limits::CHUNKS {
            return Err(Split::too_many());
        }
    }
    let mut schedule = Schedule::new(setup.ranks, Split::Even(chunks as usize), vec![]);
    let (mut formula, mut copies_in_flight) = (Formula::exact(0, 0, 0), 1);
    // A level can start for some ranks while others are still in the one before.
    formula.accuracy = Accuracy::Estimate;
    for (position, (level, plans)) in levels.iter().zip(plans).enumerate() {
        level.add_formula(&plans[0].formula, position, &mut formula);
        copies_in_flight = copies_in_flight.max(plans[0].copies_in_flight / level.shards);
        let mut phases: Vec<_> =
            plans.into_iter().map(|plan| level.phase(plan.schedule, &mut schedule)).collect();
        let largest = std::mem::take(&mut phases[0].terms);
        let mut phase = Phase::abreast(phases).introduced(level.scope.clone());
        phase.terms = largest;
        schedule.lanes[0].push(phase);
    }
    Ok(Plan { copies_in_flight, ..Plan::new(algorithm, schedule, formula) })
}
