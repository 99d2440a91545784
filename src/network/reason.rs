//! The lower bound for people: the links that set it, and why.

use super::lower_bound::Limits;
use crate::algorithms::Setup;
use crate::base::msg::Msg;
use crate::base::words::{grouped, in_units, modelled_time, nominal, short, to_digits};
use crate::schedule::Collective;
use serde::Serialize;

/// The most ranks that a sentence lists.
const MOST_LISTED: usize = 4;

/// The time that no algorithm in which only ranks combine can beat on a network.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LowerBound {
    /// That time.
    pub seconds: f64,
    /// Why, in full sentences.
    pub reason: Msg,
    /// The vertex that each link of the cut leaves. There are none unless links set the bound.
    pub from: Vec<usize>,
    /// The vertex that each reaches.
    pub to: Vec<usize>,
    /// Which card each is, or −1 where there is only one.
    pub card: Vec<i32>,
    /// The vertices of the ranks in each group that the cut separates. One group stands against all other ranks.
    pub groups: Vec<Vec<usize>>,
}

impl Limits {
    /// The bound at a setup's size, with its reason.
    pub fn explained(&self, setup: &Setup) -> LowerBound {
        let (seconds, terms) = (self.seconds(setup), self.terms(setup));
        let reason = match seconds {
            0.0 => msg!("Nothing here has to take any time."),
            _ if seconds == terms.transfer => return self.at_cut(setup, seconds),
            _ if seconds == terms.late => msg!("A rank starts {0} late.", modelled_time(seconds)),
            _ if seconds == terms.combining => msg!(
                "Even if the ranks share the combining evenly, it takes each of them {0}.",
                modelled_time(seconds)
            ),
            _ if seconds == terms.distance => msg!(
                "Data must travel between rank {0} and the rank furthest from it. One start-up and the links' delays take {1}.",
                setup.root,
                modelled_time(seconds)
            ),
            _ if self.rounds(setup) == 1 => {
                msg!("At least one message must start, which takes {0}.", modelled_time(seconds))
            }
            _ => msg!(
                "Start-ups set the limit at this size. With {0} for a rank, joining {1} ranks takes {2} messages one after another, or {3}.",
                plural!(self.ports, "{0} link", "{0} links"),
                grouped(setup.ranks as u64),
                self.rounds(setup),
                modelled_time(seconds)
            ),
        };
        let none = Vec::new;
        LowerBound {
            seconds,
            reason,
            from: none(),
            to: none(),
            card: Vec::new(),
            groups: Vec::new(),
        }
    }

    fn at_cut(&self, setup: &Setup, seconds: f64) -> LowerBound {
        let (cut, fabric) = (&self.cut, &self.fabric);
        let (mut from, mut to, mut card) = (Vec::new(), Vec::new(), Vec::new());
        for link in self.ends.iter().flat_map(|&[from, to]| fabric.links(from, to)) {
            from.push(link.from);
            to.push(link.to);
            card.push(fabric.card_of(link));
        }
        let mut groups = cut.groups.clone();
        let mut is_inward = cut.is_inward;
        // The smaller side is the one to point at.
        if let [near] = &groups[..]
            && 2 * near.len() > setup.ranks
        {
            let far = fabric.seats.iter().filter(|seat| !near.contains(seat));
            (groups, is_inward) = (vec![far.copied().collect()], !is_inward);
        }
        let need = match &groups[..] {
            [side] => self.across(side, is_inward),
            _ => self.between(setup, groups.len()),
        };
        let links = match from.len() {
            0 => msg!("the links"),
            1 => msg!(
                "the link {0}",
                fabric.link_name(fabric.links(from[0], to[0]).last().unwrap_or_default())
            ),
            count => msg!("these {0} links", grouped(count as u64)),
        };
        // In the units of a rate, so that the reader can divide.
        let (number, unit) = in_units(cut.vectors * self.bytes(setup), 1000);
        let volume = format!("{} {unit}", to_digits(number, 4));
        let (rate, time) = (nominal(cut.rate), modelled_time(seconds));
        let speed = match from.len() {
            1 => msg!("At {0}, that takes {1}.", rate, time),
            _ => msg!("At {0} in all, that takes {1}.", rate, time),
        };
        let reason = Msg::joined([need, msg!("So {0} must carry {1}.", links, volume), speed], " ");
        LowerBound { seconds, reason, from, to, card, groups }
    }

    /// What must pass between some groups; without any, between the ranks.
    fn between(&self, setup: &Setup, groups: usize) -> Msg {
        let trips = grouped(self.cut.vectors as u64);
        let why = match setup.collective {
            Collective::Allreduce => {
                let half = grouped(self.cut.vectors as u64 / 2);
                msg!(
                    ": {0} to bring its inputs together, and {1} to hand the result on",
                    half,
                    half
                )
            }
            _ => Msg::empty(),
        };
        if groups == 0 || groups == setup.ranks {
            let ranks = grouped(setup.ranks as u64);
            return msg!(
                "Among {0} ranks, each element must be sent at least {1} times{2}.",
                ranks,
                trips,
                why
            );
        }
        let groups = grouped(groups as u64);
        msg!(
            "Each element must pass between these {0} groups of ranks at least {1} times{2}.",
            groups,
            trips,
            why
        )
    }

    /// What must cross between one side and all other ranks.
    fn across(&self, side: &[usize], is_inward: bool) -> Msg {
        let rank = |seat| self.fabric.seats.iter().position(|own| own == seat).unwrap_or(0);
        let ranks =
            || side.iter().map(|seat| rank(seat).to_string()).collect::<Vec<_>>().join(", ");
        let who = match side.len() {
            1 => msg!("rank {0}", ranks()),
            ..=MOST_LISTED => msg!("the group of ranks {0}", ranks()),
            count => msg!("this group of {0} ranks", grouped(count as u64)),
        };
        let share = match self.cut.vectors {
            1.0.. => msg!("Every element"),
            share => msg!("{0}% of the elements", short(100.0 * share)),
        };
        match is_inward {
            true => msg!("{0} must reach {1} from outside.", share, who),
            false => msg!("{0} must leave {1}.", share, who),
        }
    }
}
