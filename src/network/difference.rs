//! The network model beside the textbook: whether the textbook's bound holds, and why their times differ.
//!
//! What is wrong with a network shows on the critical path. Any other cause is found by taking it
//! away and seeing whether the difference goes with it.

use super::Progress;
use super::budget::{Budget, MILLISECOND, if_possible};
use super::driver::Driver;
use crate::algorithms::Setup;
use crate::algorithms::{self, Plan};
use crate::base::Hardware;
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::cost::{self, Least};
use crate::topology::{Fabric, NetworkSpec};

/// Times that differ by up to this factor need no reason.
const ALIKE: f64 = 1.1;
/// The most work on each simulation that tests a cause.
const FOR_A_TRIAL: u64 = 100 * MILLISECOND;

/// The textbook's lower bound, if each participant has one link each way and none is faster than W.
pub fn textbook_bound(setup: &Setup, plan: &Plan, fabric: &Fabric) -> Option<f64> {
    let rate = fabric.port_rate()?;
    // A GPU starts many messages at once, so their number bounds nothing.
    let alpha = if fabric.achieved.is_some() { 0.0 } else { setup.hardware.alpha };
    (rate <= setup.hardware.bandwidth)
        .then(|| Least::of(setup, &plan.schedule).seconds(Hardware { alpha, ..setup.hardware }))
}

/// One sentence on why a simulation's time is not the textbook's, if they are more than 10% apart.
pub fn explain(
    setup: &Setup,
    plan: &Plan,
    driver: &Driver,
    textbook: f64,
    progress: Progress,
) -> Result<Option<Msg>> {
    let seconds = driver.fluid.now;
    // What is made for the links is not meant to be like the textbook.
    if seconds.max(textbook) <= ALIKE * seconds.min(textbook) || setup.is_synthesized() {
        return Ok(None);
    }
    let mut done = |_| progress(1.0);
    let budget = Budget::new(FOR_A_TRIAL, &mut done);
    let is_slower = seconds > textbook;
    let cause = CauseSearch { setup, plan, driver, textbook, is_slower, budget }.cause()?;
    let how = if is_slower { msg!("longer") } else { msg!("less time") };
    Ok(Some(msg!(
        "It takes {0} on the network than in the textbook model because {1}.",
        how,
        cause
    )))
}

struct CauseSearch<'a, 'b> {
    setup: &'a Setup,
    plan: &'a Plan,
    driver: &'a Driver<'b>,
    textbook: f64,
    is_slower: bool,
    budget: Budget<'a>,
}

impl CauseSearch<'_, '_> {
    fn cause(&mut self) -> Result<Msg> {
        let (chain, fabric) = (&self.driver.critical, &self.driver.fabric);
        let (late, delays) = (chain.parts.late, f64::from(chain.delays));
        let (link, on_slowed) = (chain.slowed.0 as usize, f64::from(chain.slowed.1));
        let slowed = if on_slowed > 0.0 {
            on_slowed * (1.0 - 1.0 / self.driver.slowdown(link))
        } else {
            0.0
        };
        if fabric.achieved.is_some() && late + slowed < self.driver.fluid.now / 2.0 {
            return Ok(msg!(
                "it has the GPUs' own links, achieved rates and delays, where the textbook gives each participant one port"
            ));
        }
        let rest = self.driver.fluid.now - late - slowed - delays;
        let switch = self.on_a_switch();
        let is_plain = self.is_slower
            && late.max(slowed).max(delays) > (self.driver.fluid.now - self.textbook) / 2.0;
        let on_switch = match self.setup.network.generator.name == "switch" {
            // The textbook gives one port to a switch that combines, and no network does.
            _ if self.has_combining_switch() => self.textbook,
            true if self.setup.network.impairments.slow.is_empty() => rest,
            // The critical path already shows most of the difference, so no trial is needed.
            _ if is_plain => self.textbook,
            _ => self.time(&switch)?.unwrap_or(self.textbook),
        };
        let (of_topology, of_ports) = (rest - on_switch, on_switch - self.textbook);
        let sign = if self.is_slower { 1.0 } else { -1.0 };
        let shares = [late, slowed, delays, of_topology, of_ports].map(|share| share * sign);
        let largest = (1..shares.len())
            .fold(0, |largest, at| if shares[at] > shares[largest] { at } else { largest });
        Ok(match largest {
            0 => msg!("rank {0} starts late", chain.origin),
            1 => msg!("link {0} is slowed", fabric.link_name(self.driver.routes.links[link].0)),
            2 => msg!("each link on a message's path adds its latency"),
            3 => self.topology(slowed, of_topology)?,
            _ => self.ports(&switch, on_switch)?,
        })
    }

    /// What the topology does that a plain switch does not.
    fn topology(&mut self, slowed: f64, gap: f64) -> Result<Msg> {
        let (chain, fabric) = (&self.driver.critical, &self.driver.fabric);
        let at_usual_rate = f64::from(chain.bytes) / self.setup.hardware.bandwidth;
        let of_rates = chain.parts.transfer - slowed - at_usual_rate;
        if !self.is_slower {
            return Ok(match fabric.port_rate().is_some() || of_rates < gap / 2.0 {
                true => {
                    msg!("some links are faster than the textbook model's single bandwidth")
                }
                false if self.has_combining_switch() => {
                    msg!(
                        "a switch that combines uses all its links at once, where the textbook gives it one port"
                    )
                }
                false => {
                    msg!("a rank uses several links at once, where the textbook gives it one port")
                }
            });
        }
        let mut whole = self.setup.clone();
        whole.network.impairments.cut.clear();
        if !self.setup.network.impairments.cut.is_empty()
            && self.time(&whole)?.is_some_and(|time| self.driver.fluid.now - time > gap / 2.0)
        {
            return Ok(msg!("messages must go around a cable that is cut"));
        }
        Ok(match self.driver.most_contended().filter(|_| chain.parts.contention > of_rates) {
            Some(link) => msg!("messages share links, {0} most of all", link),
            None => msg!("some links are slower than the textbook model's single bandwidth"),
        })
    }

    /// What differs even on a plain switch, where it takes `seconds`.
    fn ports(&mut self, switch: &Setup, seconds: f64) -> Result<Msg> {
        let (gap, hardware) = (seconds - self.textbook, switch.hardware);
        let unbuffered = Setup { buffered: Some(0), ..switch.clone() };
        if self.closes(gap, &unbuffered)? {
            let mut phases = self.plan.schedule.lanes.iter().flatten();
            return Ok(match self.is_slower {
                true if phases
                    .any(|phase| phase.name == algorithms::fold_name() && phase.ticks > 0) =>
                {
                    msg!(
                        "sends that start before their receiver is ready share its link with the fold"
                    )
                }
                true => {
                    msg!(
                        "sends that start before their receiver is ready share its link with earlier steps"
                    )
                }
                false => {
                    msg!(
                        "a send starts before its receiver is ready, where the textbook makes it wait"
                    )
                }
            });
        }
        let with = |hardware| Setup { hardware, ..switch.clone() };
        let parts = self.driver.critical.parts;
        let is_slower = self.is_slower;
        Ok(match is_slower {
            true if parts.contention > gap / 2.0 => {
                msg!(
                    "messages on one link share it and all arrive late, where the textbook sends one after another"
                )
            }
            false if self.closes(gap, &with(Hardware { gamma: 0.0, ..hardware }))? => {
                msg!("a rank combines while its messages are still on their way")
            }
            false
                if self
                    .closes(gap, &with(Hardware { bandwidth: f64::INFINITY, ..hardware }))?
                    && self.closes(gap, &with(Hardware { alpha: 0.0, ..hardware }))? =>
            {
                msg!(
                    "one message starts up while another is in transfer, where the textbook pays for each in turn"
                )
            }
            _ => {
                msg!(
                    "messages overlap at a port, where in the textbook each waits to have both its ports to itself"
                )
            }
        })
    }

    /// Whether less than half of `gap` is left between the two models in another scenario.
    fn closes(&mut self, gap: f64, other: &Setup) -> Result<bool> {
        let Some(seconds) = self.time(other)? else { return Ok(false) };
        let textbook = cost::time(other, self.plan).unwrap_or(self.textbook);
        Ok((seconds - textbook) / gap < 0.5)
    }

    fn time(&mut self, other: &Setup) -> Result<Option<f64>> {
        if_possible(self.budget.time(other, self.plan, FOR_A_TRIAL))
    }

    fn has_combining_switch(&self) -> bool {
        self.plan.schedule.on_switches.iter().any(Option::is_some)
    }

    fn on_a_switch(&self) -> Setup {
        Setup { network: NetworkSpec::plain_switch(), gpu: None, ..self.setup.clone() }
    }
}
