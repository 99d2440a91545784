//! Where in the vector each value belongs, and when it is best made.
//!
//! A program keeps its data in any arrays that it likes. A schedule keeps each value at the element that its
//! inputs came from, so a program that is right never moves one, and its picture is that of the algorithm.

use super::exchange::Exchange;
use crate::python::trace::Event;
use std::collections::BTreeSet;

pub struct Value {
    /// The element at which it is kept.
    pub element: usize,
    /// Its operands if it is a combination. One may be unwritten.
    pub operands: Option<[Option<usize>; 2]>,
    /// The line that made it.
    pub line: Option<usize>,
    /// The sends, combinations and elements of the result that need it.
    pub uses: usize,
    /// How many events have happened when it is made.
    made: usize,
    is_received: bool,
}

/// The values of one rank.
pub struct Values {
    pub all: Vec<Value>,
    /// The element of the result that each is first found in.
    pub in_output: Vec<Option<usize>>,
    /// The combinations to make once so many events have happened, in order.
    pub due: Vec<Vec<usize>>,
    /// The first value of each event.
    pub firsts: Vec<usize>,
}

/// The most values of all ranks, which is far more than the sandbox has the memory for.
const MOST_VALUES: usize = 1 << 24;

/// Each rank's values, given an order in which the events can happen. None if the trace names one that it lacks.
pub fn of(exchange: &Exchange, order: &[(usize, usize)], count: usize) -> Option<Vec<Values>> {
    let value = |element, made, line| Value {
        element,
        operands: None,
        line,
        uses: 0,
        made,
        is_received: false,
    };
    let (mut ranks, mut total) = (Vec::new(), 0);
    for (rank, own) in exchange.ranks.iter().enumerate() {
        let (mut firsts, mut next) = (Vec::new(), count);
        for event in &own.events {
            firsts.push(next);
            next += match *event {
                Event::Received(receive) => (exchange.receives[rank][receive].message)
                    .map_or(0, |message| exchange.messages[message].values.len()),
                Event::Combine { ref left, ref right, .. } => {
                    (left.len() == right.len()).then_some(left.len())?
                }
                _ => 0,
            };
        }
        total += next;
        (total <= MOST_VALUES && own.output.as_ref().is_none_or(|output| output.len() == count))
            .then_some(())?;
        let mut in_output = vec![None; next];
        for (element, held) in own.output.iter().flatten().enumerate() {
            if let Some(held) = *held {
                in_output.get_mut(held)?.get_or_insert(element);
            }
        }
        let all = (0..count).map(|element| value(element, 0, None)).collect();
        ranks.push(Values { all, in_output, due: vec![Vec::new(); own.events.len() + 1], firsts });
    }
    // For each value, how many events had happened when it was last sent.
    let mut last_sent: Vec<_> = ranks.iter().map(|own| vec![0; own.in_output.len()]).collect();
    for &(rank, at) in order {
        match exchange.ranks[rank].events[at] {
            Event::Send { ref values, .. } => {
                for &sent in values {
                    ranks[rank].all.get_mut(sent)?.uses += 1;
                    last_sent[rank][sent] = at + 1;
                }
            }
            Event::Received(receive) => {
                let receive = exchange.receives[rank][receive];
                for &sent in exchange.messages[receive.message?].values {
                    let (element, own) = (ranks[receive.from].all[sent].element, &mut ranks[rank]);
                    let element = own.in_output[own.all.len()].unwrap_or(element);
                    own.all.push(Value {
                        is_received: true,
                        ..value(element, at + 1, Some(receive.line))
                    });
                }
            }
            Event::Combine { ref left, ref right, line } => {
                let own = &mut ranks[rank];
                for (&left, &right) in left.iter().zip(right) {
                    let ends = [left.or(right)?, right.or(left)?];
                    let [one, other] = [own.all.get(ends[0])?, own.all.get(ends[1])?];
                    let wanted = own.in_output[own.all.len()];
                    let element =
                        match wanted.filter(|&at| at == one.element || at == other.element) {
                            Some(element) => element,
                            None if one.is_received && !other.is_received => other.element,
                            None => one.element,
                        };
                    // As early as its operands allow, so that it can be part of the receive that brings one.
                    let made = one
                        .made
                        .max(other.made)
                        .max(last_sent[rank][ends[0]])
                        .max(last_sent[rank][ends[1]]);
                    own.all.push(Value {
                        operands: Some([left, right]),
                        ..value(element, made, Some(line))
                    });
                }
            }
            _ => {}
        }
    }
    for (own, trace) in ranks.iter_mut().zip(exchange.ranks) {
        for &held in trace.output.iter().flatten().flatten() {
            own.all.get_mut(held)?.uses += 1;
        }
        own.keep_needed(trace.output.is_none());
    }
    Some(ranks)
}

/// The lines of the messages that carry something which ends up in a result.
pub fn lines_in_results(
    exchange: &Exchange,
    order: &[(usize, usize)],
    ranks: &[Values],
) -> BTreeSet<usize> {
    let mut is_needed: Vec<Vec<bool>> =
        ranks.iter().map(|own| own.in_output.iter().map(Option::is_some).collect()).collect();
    let mut lines = BTreeSet::new();
    for &(rank, at) in order.iter().rev() {
        let first = ranks[rank].firsts[at];
        match exchange.ranks[rank].events[at] {
            Event::Combine { ref left, ref right, .. } => {
                for (index, operands) in left.iter().zip(right).enumerate().rev() {
                    let is_sum_needed = is_needed[rank][first + index];
                    [operands.0, operands.1]
                        .into_iter()
                        .flatten()
                        .for_each(|&operand| is_needed[rank][operand] |= is_sum_needed);
                }
            }
            Event::Received(receive) => {
                let Some(message) = exchange.receives[rank][receive].message else { continue };
                let message = &exchange.messages[message];
                for (index, &sent) in message.values.iter().enumerate() {
                    if is_needed[rank][first + index] {
                        is_needed[message.from][sent] = true;
                        lines.insert(message.line);
                    }
                }
            }
            _ => {}
        }
    }
    lines
}

impl Values {
    /// Lists the combinations that a send or the result needs. A rank that never ends might have needed any.
    fn keep_needed(&mut self, needs_all: bool) {
        for index in (0..self.all.len()).rev() {
            let Value { operands: Some(operands), uses, made, .. } = self.all[index] else {
                continue;
            };
            if uses > 0 || needs_all {
                operands.into_iter().flatten().for_each(|operand| self.all[operand].uses += 1);
                self.due[made].push(index);
            }
        }
        self.due.iter_mut().for_each(|due| due.reverse());
    }
}
