//! Writes what [`ExplicitSchedule::unpack`] and [`Graph::unpack`] read.

use crate::packed::Packer;
use crate::schedule::{ExplicitSchedule, Source, Span, Split, Step};
use crate::topology::Graph;

pub fn graph(graph: &Graph) -> String {
    let mut packer = Packer::default();
    packer.numbers(&[graph.endpoints, graph.relays.into()]);
    packer.optional(graph.per_leaf);
    packer.numbers(&[graph.diameter]);
    packer.list(&graph.places, |packer, place| place.iter().for_each(|&along| packer.float(along)));
    packer.list(&graph.neighbours, |packer, links| {
        packer.list(links, |packer, &(other, rate, delay)| {
            packer.numbers(&[other]);
            packer.float(rate);
            packer.float(delay);
        });
    });
    graph.names.iter().fold(packer.0, |text, name| text + "\t" + name)
}

pub fn explicit_schedule(explicit_schedule: &ExplicitSchedule) -> String {
    let mut packer = Packer::default();
    packer.numbers(&[explicit_schedule.ranks]);
    packer.list(&explicit_schedule.on_switches, |packer, seat| {
        packer.optional(seat.map(|(tier, _)| tier));
        packer.numbers(seat.map(|(_, rank)| rank).as_slice());
    });
    packer.list(&explicit_schedule.rules, |packer, rule| {
        packer.numbers(&match *rule {
            Split::RoundedUp(chunks) => [1, chunks],
            Split::Halved(times) => [2, times],
            _ => [0, rule.chunks()],
        });
    });
    packer.optional(explicit_schedule.first_group);
    packer.optional(explicit_schedule.cut_axis);
    packer.numbers(&[explicit_schedule.sends_empty.into(), explicit_schedule.equal_chunks.into()]);
    packer.numbers(&explicit_schedule.critical);
    packer.numbers(&[
        explicit_schedule.vectors,
        explicit_schedule.messages,
        explicit_schedule.chunks_moved,
    ]);
    explicit_schedule.phases.iter().for_each(|&(_, ticks)| packer.numbers(&[ticks]));
    packer.list(&explicit_schedule.lanes, |packer, steps| packer.list(steps, step));
    explicit_schedule.phases.iter().fold(packer.0, |text, (name, _)| text + "\t" + name)
}

fn step(packer: &mut Packer, step: &Step) {
    packer.numbers(&[step.tick, step.in_arrival_order.into()]);
    packer.list(&step.after, |packer, &(lane, tick)| packer.numbers(&[lane, tick]));
    packer.list(&step.sends, |packer, send| {
        packer.numbers(&[send.to, send.tag]);
        packer.optional(send.card);
        span(packer, &send.span);
    });
    packer.list(&step.writes, |packer, write| {
        match &write.source {
            &Source::Message { from, tag } => packer.numbers(&[from + 1, tag]),
            Source::Local(source) => {
                packer.optional(None);
                span(packer, source);
            }
        }
        packer.numbers(&[write.merge as usize]);
        span(packer, &write.span);
    });
}

fn span(packer: &mut Packer, span: &Span) {
    packer.numbers(&[span.buffer.0]);
    packer.list(&span.ranges, |packer, range| packer.numbers(&[range.start, range.end]));
}
