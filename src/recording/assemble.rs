use super::captions::{conclusion, opening, standstill};
use super::{Cell, Change, Flight, Frame, Recording, Shape};
use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::data::{Block, Op};
use crate::execute::{Action, ChunkPreview, Entry, Group, Job, Rank, Values};

use crate::base::table::{Queues, key};
use crate::base::words::listed;
use crate::schedule::{Schedule, Span};
use crate::topology::Fabric;

/// The most elements of a row that are listed.
const LISTED: usize = 64;

/// A line of a log, with the contributions in its chunks.
struct TracedEntry<'a> {
    participant: usize,
    entry: &'a Entry,
    /// Each with its buffer.
    cells: Vec<(usize, Cell)>,
}

pub fn recording(job: &Job, logs: &[Vec<Entry>], outputs: &[Block]) -> Result<Recording> {
    let traced = job.traced(true);
    let traced_entries = traced_entries(job, logs, &traced);
    let (start, acts): (Vec<_>, Vec<_>) =
        traced_entries.iter().partition(|traced_entry| traced_entry.entry.what == Action::Held);
    let ranks = job.setup.ranks;
    let chunk_elements = |chunk| job.layout.elements_in(&Span::chunk(chunk));
    let fabric = job.setup.fabric(&job.plan.schedule)?;
    let stuck = traced.ranks().iter().filter_map(Rank::tick).max();
    let mut frames = frames(job, &fabric, &acts, stuck);
    if let Some(last) = frames.last_mut().filter(|_| stuck.is_some()) {
        last.caption = standstill(traced.ranks());
    }
    Ok(Recording {
        ranks,
        ids: job.setup.ids.as_deref().map(<[String]>::to_vec),
        helpers: helper_names(&job.plan.schedule, &fabric),
        op: job.setup.op,
        chunk_elements: (0..job.layout.split.chunks()).map(chunk_elements).collect(),
        buffers: logs
            .iter()
            .map(|log| log.iter().flat_map(|entry| &entry.chunks).map(|(buffer, ..)| buffer.0 + 1))
            .map(|buffers| buffers.max().unwrap_or(1))
            .collect(),
        start: start.iter().flat_map(|traced_entry| changes(traced_entry, false)).collect(),
        opening: opening(job, frames.is_empty()),
        conclusion: conclusion(job),
        shape: Shape::of(&job.plan.schedule, &frames),
        is_network_plain: job.setup.network.generator.name == "switch" && fabric.slow.is_empty(),
        costed_chunks: costed_chunks(job)?,
        frames,
        inputs: (0..ranks).map(|rank| input_texts(job, rank)).collect(),
        output_lengths: (0..ranks).map(|rank| job.output_range(rank).len()).collect(),
        outputs: outputs.iter().map(|output| output_texts(job, output)).collect(),
        exact: (0..ranks).map(|rank| job.exact_texts(rank, LISTED)).collect(),
    })
}

fn costed_chunks(job: &Job) -> Result<usize> {
    Ok(match job.setup.has_few_segments {
        true => Plan::of(&Setup { has_few_segments: false, ..job.setup.clone() })?
            .schedule
            .split
            .chunks(),
        false => job.layout.split.chunks(),
    })
}

/// The names of the participants after the ranks.
pub fn helper_names(schedule: &Schedule, fabric: &Fabric) -> Vec<Msg> {
    let name = |(helper, &seat): (usize, &usize)| match seat < fabric.topology.endpoints() {
        true => msg!("Server {0}", helper),
        false if fabric.kind(seat).0 == "sw" => msg!("Switch"),
        false => msg!("Switch {0}", fabric.name(seat)),
    };
    fabric.seats[schedule.ranks..].iter().enumerate().map(name).collect()
}

/// Pairs each line of the logs with the same line of a run under `concat`, which tells who is where.
fn traced_entries<'a>(
    job: &Job,
    logs: &'a [Vec<Entry>],
    traced: &Group<Values>,
) -> Vec<TracedEntry<'a>> {
    let mut traced_entries = Vec::new();
    for (participant, (log, twin)) in logs.iter().zip(traced.ranks()).enumerate() {
        for (entry, who) in by_lane(log).into_iter().zip(by_lane(twin.log())) {
            let holder = if let Action::Sent { to, .. } = entry.what { to } else { participant };
            let filled = entry
                .chunks
                .iter()
                .zip(&who.chunks)
                .filter(|((_, chunk, _), _)| job.layout.elements_in(&Span::chunk(*chunk)) > 0);
            let cells = filled
                .map(|((buffer, chunk, values), (.., who))| {
                    (buffer.0, cell(job, holder, *chunk, values, who))
                })
                .collect();
            traced_entries.push(TracedEntry { participant, entry, cells });
        }
    }
    traced_entries
}

/// Lanes interleave as messages happen to arrive, but each has one order.
fn by_lane(log: &[Entry]) -> Vec<&Entry> {
    let lanes = log.iter().map(|entry| entry.lane + 1).max().unwrap_or(0);
    (0..lanes).flat_map(|lane| log.iter().filter(move |entry| entry.lane == lane)).collect()
}

fn cell(job: &Job, holder: usize, chunk: usize, values: &ChunkPreview, who: &ChunkPreview) -> Cell {
    let (schedule, mut counts) = (&job.plan.schedule, vec![0u8; job.setup.ranks]);
    let (ranks, origin) = if let ChunkPreview::Ranks(ranks, origin) = who {
        (&ranks[..], *origin)
    } else {
        (&[][..], None)
    };
    ranks.iter().for_each(|&rank| counts[rank as usize] = (counts[rank as usize] + 1).min(9));
    let block = schedule.block_of(chunk);
    let wanted = schedule.goal.wanted(holder, block);
    let place = schedule.chunks_of(wanted.block..wanted.block).start + chunk
        - schedule.chunks_of(block..block).start;
    Cell {
        chunk,
        complete: origin == Some(place)
            && counts
                .iter()
                .enumerate()
                .all(|(rank, &count)| count == u8::from(wanted.sources.contains(&rank))),
        slots: counts.iter().map(|count| char::from(b'0' + count)).collect(),
        values: match values {
            ChunkPreview::Values(values) => values.clone(),
            ChunkPreview::Ranks(ranks, _) => {
                vec![listed(ranks.iter().copied())]
            }
        },
    }
}

fn changes<'a>(traced_entry: &'a TracedEntry, stale: bool) -> impl Iterator<Item = Change> + 'a {
    traced_entry.cells.iter().map(move |(buffer, cell)| Change {
        participant: traced_entry.participant,
        buffer: *buffer,
        cell: cell.clone(),
        stale,
    })
}

/// A run in which some ranks never end stops at `stuck`, the last tick at which one does, or when the others have ended.
fn frames(
    job: &Job,
    fabric: &Fabric,
    traced_entries: &[&TracedEntry],
    stuck: Option<usize>,
) -> Vec<Frame> {
    let costed = &job.costed;
    let last = traced_entries.iter().map(|traced_entry| traced_entry.entry.tick).max();
    let ticks = match stuck {
        Some(tick) => last.unwrap_or(0).max(tick) + 1,
        None => last.map_or(0, |_| job.plan.schedule.ticks()),
    };
    let mut by_tick = vec![Vec::new(); ticks];
    let mut receipts = Queues::default();
    for traced_entry in traced_entries {
        by_tick[traced_entry.entry.tick].push(*traced_entry);
        if let Action::Wrote { from: Some((from, tag)), combined } = traced_entry.entry.what {
            receipts.push(key(from, traced_entry.participant, tag), combined);
        }
    }
    let mut sent = vec![0; job.plan.schedule.participants()];
    let frame = |(tick, traced_entries): (usize, Vec<&TracedEntry>)| {
        let (mut flights, mut passed_on, mut written) = (Vec::new(), Vec::new(), Vec::new());
        for traced_entry in traced_entries {
            let (from, Action::Sent { to, tag, card, overhead }) =
                (traced_entry.participant, traced_entry.entry.what)
            else {
                written.extend(changes(traced_entry, false));
                continue;
            };
            let combines = receipts.pop(key(from, to, tag)).unwrap_or(false);
            let bytes = traced_entry
                .entry
                .chunks
                .iter()
                .map(|(_, chunk, _)| costed.bytes_in(&Span::chunk(*chunk)))
                .sum::<u64>()
                + costed.bytes_of(overhead);
            sent[from] += bytes;
            passed_on.extend(changes(traced_entry, true).filter(|change| !change.cell.complete));
            let [route, nics] = fabric.stops(from, to, card);
            flights.push(Flight {
                from,
                to,
                route,
                nics,
                combines,
                cells: traced_entry.cells.iter().map(|(_, cell)| cell.clone()).collect(),
                bytes,
            });
        }
        let (phase, within) = job.plan.schedule.phase_at(tick)?;
        passed_on.append(&mut written);
        let caption = match phase.caption(within) {
            _ if flights.is_empty() && passed_on.is_empty() => msg!("nothing moves in this step."),
            caption if job.layout.fills_every_chunk() || job.plan.schedule.sends_empty => caption,
            caption => caption.then(msg!("Chunks without elements are not sent.")),
        };
        Some(Frame {
            phase: phase.name.clone(),
            caption,
            flights,
            changes: passed_on,
            sent: sent.clone(),
        })
    };
    by_tick.into_iter().enumerate().filter_map(frame).collect()
}

fn input_texts(job: &Job, rank: usize) -> Vec<String> {
    let (dtype, count) = (job.setup.dtype, LISTED.min(job.layout.elements() as usize));
    if job.setup.op == Op::Concat {
        return vec![rank.to_string(); count];
    }
    let mut row = Block::zeroed(count * dtype.bytes());
    job.inputs.fill(dtype, rank, 0, &mut row);
    dtype.texts(&row)
}

fn output_texts(job: &Job, output: &Block) -> Vec<String> {
    let dtype = job.setup.dtype;
    match job.setup.op {
        Op::Concat => {
            String::from_utf8_lossy(output).lines().take(LISTED).map(str::to_owned).collect()
        }
        _ => dtype.texts(&output[..output.len().min(LISTED * dtype.bytes())]),
    }
}
