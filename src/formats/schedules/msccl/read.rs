//! A thread block becomes a lane and a channel a tag. Fused steps are taken apart.

use super::COLLECTIVES;
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::quoted;
use crate::formats::schedules::script::{Entry, Script, too_large};
use crate::formats::text::Warnings;
use crate::formats::xml::{at, children};
use crate::schedule::{Buffer, Collective, Goal, Merge, Source, Span, Split, Step};
use roxmltree::{Document, Node};
use std::collections::BTreeMap;

type Read<T> = Result<T, Msg>;

/// Consecutive chunks that lie in one of our buffers.
type Piece = (usize, std::ops::Range<usize>);

/// An attribute that is a whole number, or −1 for none.
fn optional(node: Node, name: &str, most: usize) -> Read<Option<usize>> {
    match node.attribute(name).map(str::trim) {
        None | Some("-1") => Ok(None),
        Some(text) => {
            text.parse().ok().filter(|number| *number <= most).map(Some).ok_or_else(|| {
                at(node, msg!("{0} is {1}, and must be from 0 to {2}.", name, quoted(text), most))
            })
        }
    }
}

fn required(node: Node, name: &str, most: usize) -> Read<usize> {
    optional(node, name, most)?
        .ok_or_else(|| at(node, msg!("this {0} needs its {1}.", node.tag_name().name(), name)))
}

pub fn read(document: &Document, warnings: &mut Warnings) -> Read<Script> {
    let algo = document.root_element();
    let (ranks, chunks) = (
        required(algo, "ngpus", limits::FOLLOWED_RANKS)?,
        required(algo, "nchunksperloop", limits::LISTED_CHUNKS)?,
    );
    let name =
        algo.attribute("coll").unwrap_or("allreduce").replace("reduce_scatter", "reducescatter");
    let &(_, collective) = COLLECTIVES.iter().find(|known| known.0 == name).ok_or_else(|| {
        at(algo, msg!("the collective {0} has no goal that can be proved.", quoted(&name)))
    })?;
    let goal = Goal { collective, ..Goal::allreduce(ranks) };
    if ranks == 0 || chunks == 0 || chunks % goal.blocks() != 0 {
        return Err(at(
            algo,
            msg!("it needs at least one GPU, and chunks that the collective can share out."),
        ));
    }
    if document.descendants().count() > 2 * limits::OPERATIONS {
        return Err(too_large("schedule").reason.clone());
    }
    let mut all = vec![None; ranks];
    for gpu in children(algo, "gpu") {
        let rank = required(gpu, "id", ranks - 1)?;
        let mut lowering =
            Lowering::new(gpu, goal, rank, chunks, algo.attribute("inplace") != Some("0"))?;
        lowering.blocks(gpu, warnings)?;
        if all[rank].replace(lowering.entries).is_some() {
            return Err(at(gpu, msg!("GPU {0} is there twice.", rank)));
        }
    }
    if let Some(missing) = all.iter().position(Option::is_none) {
        return Err(at(algo, msg!("ngpus is {0}, but GPU {1} is not there.", ranks, missing)));
    }
    if let Some((least, most)) = algo
        .attribute("minBytes")
        .zip(algo.attribute("maxBytes"))
        .filter(|(least, _)| *least != "0")
    {
        warnings.add(msg!(
            "The runtime would only use it from {0} to {1} bytes. Here it is used at any size.",
            quoted(least),
            quoted(most)
        ));
    }
    let rules = vec![Split::Even(goal.blocks()), Split::Even(chunks / goal.blocks())];
    Ok(Script {
        collective,
        rules,
        equal_chunks: true,
        ..Script::new(chunks, all.into_iter().flatten().collect())
    })
}

/// One GPU's steps on their way to ours.
struct Lowering {
    goal: Goal,
    rank: usize,
    chunks: usize,
    /// The buffer of `o`, which is the data's when it works in place.
    output: usize,
    scratch_chunks: usize,
    /// For each buffer that holds what a fused step never stores, the lane that uses each chunk.
    spare: Vec<BTreeMap<usize, usize>>,
    entries: Vec<Entry>,
}

impl Lowering {
    fn new(gpu: Node, goal: Goal, rank: usize, chunks: usize, is_in_place: bool) -> Read<Self> {
        let scratch_chunks = optional(gpu, "s_chunks", chunks * (limits::LANES - 32))?.unwrap_or(0);
        Ok(Self {
            goal,
            rank,
            chunks,
            output: usize::from(!is_in_place),
            scratch_chunks,
            spare: Vec::new(),
            entries: Vec::new(),
        })
    }

    fn blocks(&mut self, gpu: Node, warnings: &mut Warnings) -> Read<()> {
        let blocks: Vec<(Node, Vec<Node>)> =
            children(gpu, "tb").map(|block| (block, children(block, "step").collect())).collect();
        if blocks.len() > limits::LANES {
            return Err(at(gpu, msg!("the limit is {0} thread blocks on a GPU.", limits::LANES)));
        }
        let mut places = BTreeMap::new();
        for (lane, (block, steps)) in blocks.iter().enumerate() {
            for (index, &step) in steps.iter().enumerate() {
                places.insert(
                    (
                        required(*block, "id", 1 << 16)?,
                        optional(step, "s", 1 << 24)?.unwrap_or(index),
                    ),
                    (lane, index),
                );
            }
        }
        let awaited = |step: Node| -> Read<Option<(usize, usize)>> {
            let Some(place) =
                optional(step, "depid", 1 << 16)?.zip(optional(step, "deps", 1 << 24)?)
            else {
                return Ok(None);
            };
            places.get(&place).copied().map(Some).ok_or_else(|| {
                at(
                    step,
                    msg!(
                        "it waits for step {0} of block {1}, which is not there.",
                        place.1,
                        place.0
                    ),
                )
            })
        };
        let mut is_awaited = std::collections::BTreeSet::new();
        for step in blocks.iter().flat_map(|(_, steps)| steps) {
            is_awaited.extend(awaited(*step)?);
        }
        // The first of our steps that waits, and the place that it waits for; and the last of our steps for each place.
        let (mut waits, mut lasts) = (Vec::new(), BTreeMap::new());
        for (lane, (block, steps)) in blocks.iter().enumerate() {
            for (index, &step) in steps.iter().enumerate() {
                match awaited(step)? {
                    Some(place) if place.0 != lane => waits.push((self.entries.len(), place)),
                    Some(place) if place.1 >= index => {
                        return Err(at(step, msg!("it waits for a later step of its own block.")));
                    }
                    _ => {}
                }
                let is_needed = is_awaited.contains(&(lane, index));
                if is_needed && step.attribute("hasdep") != Some("1") {
                    warnings.add(msg!("On GPU {0}, a step that another waits for lacks hasdep=\"1\", so the runtime can hang.", self.rank));
                }
                // A nop's wait goes to the step after it.
                if step.attribute("type") != Some("nop") || is_needed || index + 1 == steps.len() {
                    self.step(*block, step, lane)?;
                    lasts.insert((lane, index), self.entries.len() - 1);
                }
            }
        }
        for (entry, place) in waits {
            self.entries[entry].after.push(lasts[&place]);
        }
        if self.output != 0 {
            let (per_block, output) =
                (self.chunks / self.goal.blocks(), self.goal.output_blocks(self.rank));
            let span = Span::chunks(output.start * per_block..output.end * per_block);
            let after =
                blocks.iter().enumerate().skip(1).filter_map(|(lane, (_, steps))| {
                    lasts.get(&(lane, steps.len().checked_sub(1)?))
                });
            let mut last = Entry {
                phase: Some("output".into()),
                after: after.copied().collect(),
                ..Entry::default()
            };
            last.step.local(span.clone().of(Buffer(self.output)), span, Merge::Overwrite);
            self.entries.push(last);
        }
        Ok(())
    }

    /// The chunks of a step's source or destination.
    fn pieces(&self, step: Node, side: &str, count: usize) -> Read<Vec<Piece>> {
        let (name, per_rank) =
            (step.attribute(&*format!("{side}buf")).unwrap_or(""), self.chunks / self.goal.ranks);
        let (buffer, base, length) = match (name, self.goal.collective) {
            ("i", Collective::Allgather) => (0, self.rank * per_rank, per_rank),
            ("o", Collective::ReduceScatter) => (self.output, self.rank * per_rank, per_rank),
            ("i", _) => (0, 0, self.chunks),
            ("o", _) => (self.output, 0, self.chunks),
            ("s", _) => (self.output + 1, 0, self.scratch_chunks),
            _ => {
                return Err(at(
                    step,
                    msg!("{0}buf is {1}, and must be i, o or s.", side, quoted(name)),
                ));
            }
        };
        let offset = required(step, &format!("{side}off"), 1 << 30)?;
        if offset + count > length {
            return Err(at(
                step,
                msg!(
                    "it reaches chunk {0} of buffer {1}, which has {2}.",
                    offset + count - 1,
                    name,
                    length
                ),
            ));
        }
        let (buffer, start) =
            (buffer + (base + offset) / self.chunks, (base + offset) % self.chunks);
        let pieces = [
            (buffer, start..self.chunks.min(start + count)),
            (buffer + 1, 0..(start + count).saturating_sub(self.chunks)),
        ];
        Ok(pieces.into_iter().filter(|piece| !piece.1.is_empty()).collect())
    }

    /// Scratch space that only this lane uses, in line with some chunks if they are in one piece.
    fn spare(&mut self, step: Node, lane: usize, like: &[Piece]) -> Read<Vec<Piece>> {
        let range = if let [(_, only)] = like {
            only.clone()
        } else {
            0..like.iter().map(|piece| piece.1.len()).sum()
        };
        let is_free = |users: &BTreeMap<usize, usize>| {
            users.range(range.clone()).all(|(_, &user)| user == lane)
        };
        let index = self.spare.iter().position(is_free).unwrap_or(self.spare.len());
        if index == 30 {
            return Err(at(
                step,
                msg!("too many thread blocks forward sums of one chunk at once."),
            ));
        }
        self.spare.resize(self.spare.len().max(index + 1), BTreeMap::new());
        self.spare[index].extend(range.clone().map(|chunk| (chunk, lane)));
        Ok(vec![(self.output + 1 + self.scratch_chunks.div_ceil(self.chunks) + index, range)])
    }

    fn step(&mut self, block: Node, step: Node, lane: usize) -> Read<()> {
        let kind = step.attribute("type").unwrap_or("");
        let (mut own, mut next) =
            (Step { lane, ..Step::default() }, Step { lane, ..Step::default() });
        let count = if kind == "nop" { 0 } else { required(step, "cnt", self.chunks.min(1024))? };
        let (rank, ranks, tag) =
            (self.rank, self.goal.ranks, optional(block, "chan", 255)?.unwrap_or(0));
        let peer = |side: &str| {
            let peer = optional(block, side, ranks - 1)?.filter(|&peer| peer != rank);
            peer.ok_or_else(|| {
                at(
                    step,
                    msg!("a step of type {0} needs another GPU as its block's {1}.", kind, side),
                )
            })
        };
        let [uses_source, uses_destination] = match kind {
            "s" | "rrs" => [true, false],
            "r" | "rcs" => [false, true],
            "rrc" | "rrcs" | "cpy" | "re" => [true, true],
            "nop" => [false, false],
            _ => {
                return Err(at(
                    step,
                    msg!("the step type {0} is not one that the runtime executes.", quoted(kind)),
                ));
            }
        };
        let source = if uses_source { self.pieces(step, "src", count)? } else { Vec::new() };
        let destination =
            if uses_destination { self.pieces(step, "dst", count)? } else { Vec::new() };
        // Where the message that is received or sent lies. It must be one piece, and must not overwrite an operand.
        let mut message = if kind == "s" { source.clone() } else { destination.clone() };
        let is_reduced_into = kind.starts_with("rr") && source == destination && source.len() == 1;
        if count > 0
            && (kind.starts_with('r') || kind == "s")
            && kind != "re"
            && !is_reduced_into
            && (message.len() != 1 || kind.starts_with("rr"))
        {
            message =
                self.spare(step, lane, if message.is_empty() { &source } else { &message })?;
        }
        match kind {
            _ if count == 0 => {}
            "cpy" => transfer(&mut own, &source, &destination, Merge::Overwrite),
            "re" => transfer(&mut own, &source, &destination, Merge::Prepend),
            "s" if message != source => transfer(&mut own, &source, &message, Merge::Overwrite),
            "s" => {}
            _ => {
                own.receive(
                    peer("recv")?,
                    span(&message[0]),
                    if is_reduced_into { Merge::Prepend } else { Merge::Overwrite },
                );
                own.writes[0].source = Source::Message { from: peer("recv")?, tag };
                if kind.starts_with("rr") && !is_reduced_into {
                    transfer(&mut own, &source, &message, Merge::Append);
                }
                if message != destination {
                    transfer(&mut own, &message, &destination, Merge::Overwrite);
                }
            }
        }
        if kind.ends_with('s') && count > 0 {
            let sender = if own.is_idle() { &mut own } else { &mut next };
            sender.send(peer("send")?, span(&message[0]));
            sender.sends[0].tag = tag;
        }
        let steps = [Some(own), Some(next).filter(|next| !next.is_idle())];
        self.entries
            .extend(steps.into_iter().flatten().map(|step| Entry { step, ..Entry::default() }));
        Ok(())
    }
}

fn span((buffer, range): &Piece) -> Span {
    Span::chunks(range.clone()).of(Buffer(*buffer))
}

/// Copies or combines locally, in as many operations as the two sides' pieces need.
fn transfer(step: &mut Step, from: &[Piece], to: &[Piece], merge: Merge) {
    let mut sources = from.iter().cloned().peekable();
    for (buffer, mut range) in to.iter().cloned() {
        while let Some((source_buffer, source)) = sources.peek_mut().filter(|_| !range.is_empty()) {
            let length = source.len().min(range.len());
            step.local(
                span(&(*source_buffer, source.start..source.start + length)),
                span(&(buffer, range.start..range.start + length)),
                merge,
            );
            (source.start, range.start) = (source.start + length, range.start + length);
            sources.next_if(|(_, source)| source.start == source.end);
        }
    }
}
