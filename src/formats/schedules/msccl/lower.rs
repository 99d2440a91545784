//! Turns a schedule into thread blocks that cannot deadlock, however little a connection buffers.
//!
//! Each tick has two halves. In the first, its messages are sent and received, and wait only for
//! earlier ticks. A message that would have to wait for more lands in scratch space of its own. In
//! the second half, those are copied or combined into place.

use super::blocks::{Connection, Gpu, Kind};
use super::refused;
use super::runtime::{self, Excess, Limit};
use super::units::{Run, Units};
use crate::base::error::Result;
use crate::formats::schedules::{Arranged, Entry, Script};
use crate::schedule::{Merge, Source, Span};
use std::collections::{BTreeMap, BTreeSet};

/// The runs after which a connection moves to another channel, and so to new blocks. The first that fits is used.
const RUNS_ON_A_CHANNEL: [usize; 5] = [64, 32, 21, 16, 8];

/// A message, or a write from a rank's own buffers.
struct Move {
    rank: usize,
    runs: Vec<Run>,
    merge: Merge,
    /// The sender, and the position of its tag among all tags.
    sender: Option<(usize, usize)>,
    /// Whether it passes through scratch space.
    is_staged: bool,
}

/// Positions among the moves.
#[derive(Default)]
struct Tick {
    sent: Vec<usize>,
    written: Vec<usize>,
}

struct Lowering {
    moves: Vec<Move>,
    ticks: BTreeMap<usize, Tick>,
    tags: usize,
    /// The first buffer that each rank does not name.
    spare: Vec<usize>,
}

pub fn lower(script: &Script, arranged: &Arranged, units: &Units) -> Result<Vec<Gpu>> {
    let lowering = Lowering::of(script, arranged, units)?;
    let mut gpus = Ok(Vec::new());
    for runs in RUNS_ON_A_CHANNEL {
        gpus = lowering.gpus(runs);
        if !matches!(gpus, Err(Excess { limit: Limit::Steps, .. })) {
            break;
        }
    }
    Ok(gpus?)
}

fn chunks(span: &Span) -> impl Iterator<Item = (usize, usize)> + '_ {
    span.iter().map(|chunk| (span.buffer.0, chunk))
}

impl Lowering {
    fn of(script: &Script, arranged: &Arranged, units: &Units) -> Result<Self> {
        let sends = script.ranks.iter().flatten().flat_map(|entry| &entry.step.sends);
        let tags: Vec<usize> =
            BTreeSet::from_iter(sends.map(|send| send.tag)).into_iter().collect();
        let (mut moves, mut ticks) = (Vec::new(), BTreeMap::<usize, Tick>::new());
        for (rank, entries) in script.ranks.iter().enumerate() {
            // Before any chunk is visited, so that the work stays small.
            let spans = entries.iter().flat_map(|Entry { step, .. }| {
                step.sends
                    .iter()
                    .map(|send| &send.span)
                    .chain(step.writes.iter().map(|own| &own.span))
            });
            let moved: u64 = spans.flat_map(|span| &span.ranges).map(|own| own.len() as u64).sum();
            Limit::Elements.check(rank, (moved / runtime::COUNT as u64).min(1 << 30) as usize)?;
            let own_ticks = &arranged.ticks[rank];
            let mut order: Vec<usize> = (0..entries.len()).collect();
            order.sort_by_key(|&entry| own_ticks[entry]);
            for together in order.chunk_by(|&one, &other| own_ticks[one] == own_ticks[other]) {
                let tick = own_ticks[together[0]];
                let sends = together.iter().flat_map(|&entry| &entries[entry].step.sends);
                let mut busy: BTreeSet<_> = sends.flat_map(|send| chunks(&send.span)).collect();
                let writes = together.iter().flat_map(|&entry| {
                    entries[entry].step.writes.iter().zip(&arranged.senders[rank][entry])
                });
                for (write, send) in writes {
                    let (source, sender, is_staged) = match (&write.source, *send) {
                        (Source::Local(source), _) => {
                            // Ours reads all of its source first, and MSCCL goes run by run.
                            let read: BTreeSet<_> = chunks(source).collect();
                            let overlaps = chunks(&write.span).any(|chunk| read.contains(&chunk));
                            busy.extend(read);
                            (source, None, overlaps)
                        }
                        (_, Some(at)) if arranged.ticks[at.participant][at.entry] <= tick => {
                            let send = &script.ranks[at.participant][at.entry].step.sends[at.index];
                            let sent_at = arranged.ticks[at.participant][at.entry];
                            ticks.entry(sent_at).or_default().sent.push(moves.len());
                            let is_staged = write.merge != Merge::Overwrite
                                || sent_at < tick
                                || at.participant == rank
                                || chunks(&write.span).any(|chunk| busy.contains(&chunk));
                            let tag = tags.partition_point(|&other| other < send.tag);
                            (&send.span, Some((at.participant, tag)), is_staged)
                        }
                        _ => {
                            return Err(refused(msg!(
                                "rank {0} waits for a message that is never sent",
                                rank
                            )));
                        }
                    };
                    busy.extend(chunks(&write.span));
                    ticks.entry(tick).or_default().written.push(moves.len());
                    let runs = units.runs(source, &write.span)?;
                    moves.push(Move { rank, runs, merge: write.merge, sender, is_staged });
                }
            }
        }
        let spare = |entries: &Vec<Entry>| entries.iter().map(Entry::buffers).max().unwrap_or(1);
        Ok(Self { moves, ticks, tags: tags.len(), spare: script.ranks.iter().map(spare).collect() })
    }

    fn gpus(&self, runs_on_a_channel: usize) -> std::result::Result<Vec<Gpu>, Excess> {
        let ranks = self.spare.len();
        let mut gpus: Vec<Gpu> = (0..ranks).map(|rank| Gpu::new(rank, ranks)).collect();
        // No scratch space is used twice, so that a receive never waits for it.
        let mut used = vec![0; ranks];
        let mut landing = |own: &Move, run: Run| {
            if !own.is_staged {
                return run.to;
            }
            used[own.rank] += run.count;
            (self.spare[own.rank], used[own.rank] - run.count)
        };
        let mut runs_sent = BTreeMap::new();
        // What is left to do for each move, and in whose block.
        let mut left: Vec<Vec<(Connection, Run)>> = vec![Vec::new(); self.moves.len()];
        let local = Connection::default();
        for tick in self.ticks.values() {
            for &index in &tick.sent {
                let own = &self.moves[index];
                let Some((from, tag)) = own.sender else { continue };
                for &run in &own.runs {
                    let (to, mut receiver) = (landing(own, run), local);
                    if from == own.rank {
                        gpus[from].add(local, Kind::Copy, Run { to, ..run })?;
                    } else {
                        let sent: &mut usize = runs_sent.entry((from, own.rank, tag)).or_default();
                        let channel = *sent / runs_on_a_channel * self.tags + tag;
                        *sent += 1;
                        let sender = Connection { to: Some(own.rank), from: None, channel };
                        receiver = Connection { to: None, from: Some(from), channel };
                        gpus[from].add(sender, Kind::Send, Run { to: run.from, ..run })?;
                        gpus[own.rank].add(receiver, Kind::Receive, Run { from: to, to, ..run })?;
                    }
                    left[index]
                        .extend(own.is_staged.then_some((receiver, Run { from: to, ..run })));
                }
            }
            for &index in &tick.written {
                let own = &self.moves[index];
                for &run in own.runs.iter().filter(|_| own.sender.is_none()) {
                    let mut from = run.from;
                    if own.is_staged {
                        from = landing(own, run);
                        gpus[own.rank].add(local, Kind::Copy, Run { to: from, ..run })?;
                    }
                    left[index].push((local, Run { from, ..run }));
                }
                let kind = if own.merge == Merge::Overwrite { Kind::Copy } else { Kind::Combine };
                for &(connection, run) in &left[index] {
                    gpus[own.rank].add(connection, kind, run)?;
                }
            }
        }
        Ok(gpus)
    }
}
