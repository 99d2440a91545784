//! The catalogue's algorithms, which a synthesized schedule must beat.

use crate::algorithms::{ALGORITHMS, Plan, Setup, choose};
use crate::base::error::{Error, Result};
use crate::network::{Budget, Finish, MILLISECOND, finish_by, if_possible};

/// The rings side by side that are tried, besides one for each card.
const CHANNELS: [usize; 3] = [2, 4, 8];

/// Each algorithm, with what is known of its time.
pub struct Rivals(Vec<(Setup, Finish)>);

impl Rivals {
    /// Every algorithm in which only ranks combine: as it is, and with each option that is a choice changed.
    pub fn of(setup: &Setup, cards: usize) -> Result<Self> {
        let (mut plain, mut varied) = (Vec::new(), Vec::new());
        for algorithm in
            ALGORITHMS.iter().filter(|each| each.collectives.contains(&setup.collective))
        {
            plain.push(algorithm.name.to_owned());
            for option in algorithm.options {
                let mut values: Vec<_> =
                    option.choices.iter().map(|&choice| choice.to_owned()).collect();
                if option.name == "channels" {
                    let own = Some(cards).filter(|cards| *cards > 1 && !CHANNELS.contains(cards));
                    values.extend(CHANNELS.into_iter().chain(own).map(|count| count.to_string()));
                }
                values.retain(|value| *value != option.default.to_string());
                varied.extend(
                    values
                        .iter()
                        .map(|value| format!("{}:{}={value}", algorithm.name, option.name)),
                );
            }
        }
        let rival = |name: &String| {
            let (algorithm, options) = choose(name)?;
            Ok((setup.with_algorithm(algorithm, options), Finish::NotBefore(0.0)))
        };
        plain.iter().chain(&varied).map(rival).collect::<Result<_>>().map(Self)
    }

    /// The fastest and its time, if any ends by `deadline`. Of equals it is the first in the catalogue.
    pub fn fastest(
        &mut self,
        mut deadline: f64,
        budget: &mut Budget,
    ) -> Result<Option<(Setup, f64)>> {
        let mut fastest = None;
        for (rival, finish) in &mut self.0 {
            if matches!(*finish, Finish::NotBefore(least) if least <= deadline) {
                let found = if_possible(time(rival, deadline, budget))?;
                *finish = found.unwrap_or(Finish::NotBefore(f64::INFINITY));
            }
            if let Finish::At(seconds) = *finish
                && seconds <= deadline
            {
                (fastest, deadline) = (Some((rival.clone(), seconds)), seconds * (1.0 - 1e-12));
                if seconds == 0.0 {
                    break;
                }
            }
        }
        Ok(fastest)
    }

    /// The fastest of all. The deadline rises from `least`, so that the slow ones are never simulated.
    pub fn best(&mut self, least: f64, budget: &mut Budget) -> Result<(Setup, f64)> {
        for deadline in
            [1.5, 3.0, 6.0, 12.0, 50.0].map(|factor| factor * least).into_iter().chain([f64::MAX])
        {
            if let Some(fastest) = self.fastest(deadline, budget)? {
                return Ok(fastest);
            }
        }
        Err(Error::limit("algorithm", msg!("no algorithm can be timed on this network.")))
    }
}

/// None for one that is no rival: it needs helpers, has another goal, or hands over to another algorithm.
fn time(rival: &Setup, deadline: f64, budget: &mut Budget) -> Result<Option<Finish>> {
    let plan = Plan::of(rival)?;
    let schedule = &plan.schedule;
    if schedule.helpers > 0
        || schedule.goal.first_group.is_some()
        || plan.algorithm.name != rival.algorithm.name
    {
        return Ok(None);
    }
    finish_by(rival, &plan, deadline, &mut |_| budget.spend(MILLISECOND).is_ok()).map(Some)
}
