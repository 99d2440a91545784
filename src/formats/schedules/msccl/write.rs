//! Each connection gets a thread block of its own, and steps wait for those that touched their chunks before.

use super::COLLECTIVES;
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::data::Op;
use crate::formats::schedules::{Script, unsupported};
use crate::schedule::{Buffer, Collective, Merge, Source, Span};
use std::collections::BTreeMap;
use std::fmt::Write;

const MAX_GPUS: usize = 1024;
/// The runtime keeps the id of an awaited block in a signed byte.
const MAX_BLOCKS: usize = 128;
const MAX_STEPS: usize = 256;
const MAX_CHANNELS: usize = 32;
const MAX_PEERS: usize = 32;
const MAX_COUNT: usize = 71;
const MAX_ELEMENTS: usize = 4096;

/// `(buffer, first chunk)`.
type Place = (usize, usize);
/// `(block, step)`.
type Position = (usize, usize);

struct Line {
    kind: &'static str,
    source: Place,
    destination: Place,
    count: usize,
    awaits: Option<Position>,
    is_awaited: bool,
}

/// `(the peer that it sends to, the peer that it receives from, the channel)`.
type Connection = (Option<usize>, Option<usize>, usize);

#[derive(Default)]
struct Gpu {
    blocks: Vec<(Connection, Vec<Line>)>,
    /// For each chunk, the step that wrote it last and those that have read it since.
    touched: BTreeMap<Place, (Option<Position>, Vec<Position>)>,
}

impl Gpu {
    fn add(
        &mut self,
        connection: Connection,
        kind: &'static str,
        source: Place,
        destination: Place,
        count: usize,
    ) {
        let block =
            self.blocks.iter().position(|block| block.0 == connection).unwrap_or(self.blocks.len());
        self.blocks.extend((block == self.blocks.len()).then(|| (connection, Vec::new())));
        let chunks = |(buffer, first): Place, is_used: bool| {
            (first..first + count).filter(move |_| is_used).map(move |chunk| (buffer, chunk))
        };
        let (read, written) = (chunks(source, kind != "r"), chunks(destination, kind != "s"));
        let mut latest = BTreeMap::new();
        let writers =
            read.clone().chain(written.clone()).filter_map(|chunk| self.touched.get(&chunk)?.0);
        let readers = written
            .clone()
            .filter_map(|chunk| self.touched.get(&chunk))
            .flat_map(|(_, readers)| readers.iter().copied());
        for (other, step) in writers.chain(readers).filter(|&(other, _)| other != block) {
            latest.insert(other, step.max(latest.get(&other).copied().unwrap_or(0)));
        }
        let mut awaited: Vec<Position> = latest.into_iter().collect();
        awaited.iter().for_each(|&(other, step)| self.blocks[other].1[step].is_awaited = true);
        let last = awaited.pop();
        let lines = &mut self.blocks[block].1;
        let line = |kind, count, awaits| Line {
            kind,
            source,
            destination,
            count,
            awaits,
            is_awaited: false,
        };
        lines.extend(awaited.into_iter().map(|position| line("nop", 0, Some(position))));
        lines.push(line(kind, count, last));
        let here = (block, lines.len() - 1);
        read.for_each(|chunk| self.touched.entry(chunk).or_default().1.push(here));
        written.for_each(|chunk| drop(self.touched.insert(chunk, (Some(here), Vec::new()))));
    }
}

/// The runs that are consecutive in both of two spans: their places and their length.
fn contiguous_runs(one: &Span, other: &Span) -> Result<Vec<(Place, Place, usize)>> {
    if one.iter().count() != other.iter().count() {
        return Err(unsupported(
            "MSCCL",
            msg!("the two ends of a message have different numbers of chunks"),
        ));
    }
    let mut all: Vec<(Place, Place, usize)> = Vec::new();
    for (from, to) in one.iter().zip(other.iter()) {
        match all.last_mut() {
            Some((source, destination, count))
                if *count < MAX_COUNT
                    && (source.1 + *count, destination.1 + *count) == (from, to) =>
            {
                *count += 1
            }
            _ => all.push(((one.buffer.0, from), (other.buffer.0, to), 1)),
        }
    }
    Ok(all)
}

fn lowered(
    script: &Script,
    rank: usize,
    arranged: &crate::formats::Arranged,
    receivers: &BTreeMap<(usize, usize, usize), &Span>,
    channel: &impl Fn(usize) -> usize,
) -> Result<Gpu> {
    let (mut gpu, entries) = (Gpu::default(), &script.ranks[rank]);
    let spare = Buffer(entries.iter().map(|entry| entry.buffers()).max().unwrap_or(1));
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_key(|&entry| arranged.ticks[rank][entry]);
    // Within a tick all sends come first, so that none waits for a message of the same tick.
    for tick in
        order.chunk_by(|&one, &other| arranged.ticks[rank][one] == arranged.ticks[rank][other])
    {
        for &entry in tick {
            for (index, send) in entries[entry].step.sends.iter().enumerate() {
                for (source, _, count) in contiguous_runs(
                    &send.span,
                    receivers.get(&(rank, entry, index)).unwrap_or(&&send.span),
                )? {
                    gpu.add((Some(send.to), None, channel(send.tag)), "s", source, source, count);
                }
            }
        }
        for &entry in tick {
            for (write, sender) in
                entries[entry].step.writes.iter().zip(&arranged.senders[rank][entry])
            {
                let overwrites = write.merge == Merge::Overwrite;
                let sent = sender.map_or(&write.span, |send| {
                    &script.ranks[send.participant][send.entry].step.sends[send.index].span
                });
                match &write.source {
                    &Source::Message { from, tag } => contiguous_runs(sent, &write.span)?
                        .into_iter()
                        .for_each(|(_, place, count)| {
                            gpu.add(
                                (None, Some(from), channel(tag)),
                                if overwrites { "r" } else { "rrc" },
                                place,
                                place,
                                count,
                            );
                        }),
                    Source::Local(span) => {
                        let mut source = span.clone();
                        // Ours reads all of its source first, and MSCCL goes run by run.
                        if source.buffer == write.span.buffer
                            && source.iter().any(|chunk| {
                                write.span.ranges.iter().any(|range| range.contains(&chunk))
                            })
                        {
                            source.buffer = spare;
                            for (from, to, count) in contiguous_runs(span, &source)? {
                                gpu.add((None, None, 0), "cpy", from, to, count);
                            }
                        }
                        for (from, to, count) in contiguous_runs(&source, &write.span)? {
                            gpu.add(
                                (None, None, 0),
                                if overwrites { "cpy" } else { "re" },
                                from,
                                to,
                                count,
                            );
                        }
                    }
                }
            }
        }
        check_limits(&gpu, rank)?;
    }
    Ok(gpu)
}

fn check_limits(gpu: &Gpu, rank: usize) -> Result<()> {
    let peers = |side: fn(&Connection) -> bool| {
        (0..MAX_CHANNELS)
            .map(|channel| {
                gpu.blocks.iter().filter(|(own, _)| own.2 == channel && side(own)).count()
            })
            .max()
    };
    let steps = || gpu.blocks.iter().map(|block| block.1.len());
    let counts = [
        (gpu.blocks.len(), MAX_BLOCKS, static_msg!("thread blocks")),
        (steps().max().unwrap_or(0), MAX_STEPS, static_msg!("steps in a thread block")),
        (
            peers(|own| own.0.is_some()).max(peers(|own| own.1.is_some())).unwrap_or(0),
            MAX_PEERS,
            static_msg!("peers on a channel"),
        ),
        (
            steps().sum::<usize>() + gpu.blocks.len() + MAX_GPUS,
            MAX_ELEMENTS,
            static_msg!("XML elements"),
        ),
    ];
    match counts.into_iter().find(|(count, most, _)| count > most) {
        Some((_, most, what)) => Err(unsupported(
            "MSCCL",
            msg!("rank {0} needs more than the runtime's limit of {1} {2}", rank, most, what),
        )),
        None => Ok(()),
    }
}

pub fn write(setup: &Setup, script: &Script) -> Result<String> {
    let (ranks, chunks, collective) = (script.ranks.len(), script.chunks(), script.collective);
    let name = COLLECTIVES.iter().find(|known| known.1 == collective).map(|known| known.0);
    let mut tags: Vec<usize> = script
        .ranks
        .iter()
        .flatten()
        .flat_map(|entry| &entry.step.sends)
        .map(|send| send.tag)
        .collect();
    tags.sort_unstable();
    tags.dedup();
    let restrictions = [
        (!script.helpers.is_empty(), static_msg!("it has no servers or switches that take part")),
        (script.first_group.is_some(), static_msg!("it has no allreduce between two groups")),
        (name.is_none(), static_msg!("it has no gather or scatter")),
        (
            collective.is_rooted() && script.root != 0,
            static_msg!("its files name no root, so the root must be 0"),
        ),
        (
            matches!(setup.op, Op::Mean | Op::Concat),
            static_msg!("its runtime only has sum, prod, min and max"),
        ),
        (ranks > MAX_GPUS, static_msg!("its runtime reads up to 1,024 GPUs")),
        (tags.len() > MAX_CHANNELS, static_msg!("its runtime has up to 32 channels")),
    ];
    if let Some(&(_, why)) = restrictions.iter().find(|restriction| restriction.0) {
        return Err(unsupported("MSCCL", why.into()));
    }
    let arranged = script.arranged()?;
    let mut receivers = BTreeMap::new();
    for (entries, senders) in script.ranks.iter().zip(&arranged.senders) {
        for (write, send) in entries
            .iter()
            .zip(senders)
            .flat_map(|(entry, senders)| entry.step.writes.iter().zip(senders))
        {
            receivers
                .extend(send.map(|send| ((send.participant, send.entry, send.index), &write.span)));
        }
    }
    let (data, [inputs, outputs]) = match collective {
        Collective::Allgather => ("o", [0, chunks]),
        _ => ("i", [chunks, 0]),
    };
    let (title, name, channels) = (setup.algorithm.name, name.unwrap_or(""), tags.len().max(1));
    let most = (setup.bytes() + 1).next_power_of_two();
    let mut xml = format!(
        "<algo name=\"{title}\" proto=\"Simple\" nchannels=\"{channels}\" nchunksperloop=\"{chunks}\" ngpus=\"{ranks}\" coll=\"{name}\" inplace=\"1\" outofplace=\"0\" minBytes=\"0\" maxBytes=\"{most}\">\n"
    );
    let signed = |number: Option<usize>| number.map_or(-1, |number| number as i64);
    for rank in 0..ranks {
        let gpu = lowered(script, rank, &arranged, &receivers, &|tag| {
            tags.partition_point(|&other| other < tag)
        })?;
        let scratch = gpu.touched.keys().next_back().map_or(0, |&(buffer, _)| buffer * chunks);
        let _ = writeln!(
            xml,
            "  <gpu id=\"{rank}\" i_chunks=\"{inputs}\" o_chunks=\"{outputs}\" s_chunks=\"{scratch}\">"
        );
        for (id, ((send, recv, channel), lines)) in gpu.blocks.iter().enumerate() {
            let _ = writeln!(
                xml,
                "    <tb id=\"{id}\" send=\"{}\" recv=\"{}\" chan=\"{channel}\">",
                signed(*send),
                signed(*recv)
            );
            for (index, Line { kind, source, destination, count, awaits, is_awaited }) in
                lines.iter().enumerate()
            {
                let [(source, from), (destination, to)] =
                    [source, destination].map(|&(buffer, chunk)| match buffer {
                        _ if *kind == "nop" => (data, -1),
                        0 => (data, chunk as i64),
                        _ => ("s", ((buffer - 1) * chunks + chunk) as i64),
                    });
                let (block, step, flag) = (
                    signed(awaits.map(|own| own.0)),
                    signed(awaits.map(|own| own.1)),
                    u8::from(*is_awaited),
                );
                let _ = writeln!(
                    xml,
                    "      <step s=\"{index}\" type=\"{kind}\" srcbuf=\"{source}\" srcoff=\"{from}\" dstbuf=\"{destination}\" dstoff=\"{to}\" cnt=\"{count}\" depid=\"{block}\" deps=\"{step}\" hasdep=\"{flag}\"/>"
                );
            }
            xml += "    </tb>\n";
        }
        xml += "  </gpu>\n";
    }
    Ok(xml + "</algo>\n")
}
