//! Vertices and links by the names that users read and type.

use super::{Fabric, Link};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::words::quoted;
use crate::topology::{LinkName, Way};

impl Fabric {
    /// A vertex's kind, such as `h` or `leaf`, and its number among those.
    pub fn kind(&self, mut vertex: usize) -> (&'static str, usize) {
        for &(kind, count) in &self.kinds {
            if vertex < count {
                return (kind, vertex);
            }
            vertex -= count;
        }
        ("", vertex)
    }

    /// A vertex's name, such as `h3` or `leaf0`. There is only ever one `sw`.
    pub fn name(&self, vertex: usize) -> String {
        if let Some(name) = self.topology.names().get(vertex) {
            return name.clone();
        }
        match self.kind(vertex) {
            (kind @ "sw", _) => kind.into(),
            (kind, index) => format!("{kind}{index}"),
        }
    }

    /// Which card a link is, for a picture: −1 where there is only one.
    pub fn card_of(&self, Link { from, to, card }: Link) -> i32 {
        if self.topology.wire(from, to).cards > 1 { card as i32 } else { -1 }
    }

    /// A link as `slow` and `cut` name it.
    pub fn link_name(&self, Link { from, to, card }: Link) -> String {
        let card =
            if self.topology.wire(from, to).cards > 1 { format!("@{card}") } else { String::new() };
        format!("{}>{}{card}", self.name(from), self.name(to))
    }

    fn vertex(&self, key: &str, name: &str) -> Result<usize> {
        if let Some(vertex) =
            self.topology.names().iter().position(|own| own.eq_ignore_ascii_case(name))
        {
            return Ok(vertex);
        }
        let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let (index, mut first) = (name[kind.len()..].parse().unwrap_or(0), 0);
        let mut known = Vec::new();
        for &(each, count) in self.kinds.iter().filter(|kind| kind.1 > 0) {
            if each == kind && index < count && self.name(first + index) == name {
                return Ok(first + index);
            }
            let last = if count > 1 {
                msg!(" to {0}", self.name(first + count - 1))
            } else {
                Msg::empty()
            };
            known.push(Msg::joined([Msg::verbatim(self.name(first)), last], ""));
            first += count;
        }
        Err(Error::conflict(
            key,
            msg!(
                "{0} is not in this topology, which has {1}.",
                quoted(name),
                Msg::joined(known, ", ")
            ),
        ))
    }

    /// The links that a name stands for: one card's, or every card's.
    pub(super) fn find(&self, key: &str, name: &LinkName) -> Result<Vec<Link>> {
        let (from, to) = (self.vertex(key, &name.from)?, self.vertex(key, &name.to)?);
        let is_direct = from != to
            && from.max(to) < self.topology.endpoints()
            && self.topology.stops(from, to, Way::default()).len() == 2;
        if !is_direct {
            let far_ends = self.cables(key)?.into_iter().filter(|ends| ends.contains(&from));
            let neighbours: Vec<_> = far_ends.map(|[one, other]| one + other - from).collect();
            if !neighbours.contains(&to) {
                let example = neighbours
                    .first()
                    .map(|&to| msg!(" There is {0}>{1}.", name.from, self.name(to)));
                let why = msg!(
                    "no cable joins {0} and {1}.{2}",
                    name.from,
                    name.to,
                    example.unwrap_or_else(Msg::empty)
                );
                return Err(Error::conflict(key, why));
            }
        }
        match (self.topology.wire(from, to).cards, name.card) {
            (cards, Some(card)) if card >= cards => Err(Error::conflict(
                key,
                msg!(
                    "{0}>{1} has no NIC {2}. The last is {3}.",
                    name.from,
                    name.to,
                    card,
                    cards - 1
                ),
            )),
            (_, Some(card)) => Ok(vec![Link { from, to, card }]),
            (cards, None) => Ok((0..cards).map(|card| Link { from, to, card }).collect()),
        }
    }
}
