use super::error::describe;
use super::{FORMAT, File, NEWEST_VERSION, Op, OpKind, Rule, Step, VERSION};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::options::position;
use crate::base::words::{grouped, quoted};
use crate::formats::schedules::script::{Entry, Script, too_large};
use crate::schedule::{
    Buffer, Collective, Goal, Merge, Overhead, Send, Source, Span, Split, Write,
};
use serde::Deserialize;
use strum::{VariantArray, VariantNames};

const MAX_TAG: usize = u16::MAX as usize;
const MAX_CARD: usize = 63;

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

fn invalid(why: Msg) -> Error {
    Error::invalid("schedule", why)
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        invalid(msg!("line {0}, column {1}: {2}.", error.line(), error.column(), describe(&error)))
    })
}

pub fn read(text: &str) -> Result<Script> {
    let start = msg!("Start it with {\"format\": \"{0}\", \"version\": {1}.", FORMAT, VERSION);
    if !text.trim_start().starts_with('{') {
        return Err(invalid(msg!("{0} is not a schedule file. {1}", quoted(text.trim()), start)));
    }
    match parse(text)? {
        Header { format, version: Some(VERSION..=NEWEST_VERSION) }
            if format.as_deref() == Some(FORMAT) => {}
        Header { format, version: Some(version) } if format.as_deref() == Some(FORMAT) => {
            return Err(invalid(msg!(
                "it has version {0}, and this playground reads up to version {1}.",
                version,
                NEWEST_VERSION
            )));
        }
        _ => return Err(invalid(msg!("it does not name its format and version. {0}", start))),
    }
    let file: File = parse(text)?;
    let ranks = file.ranks.len();
    let all = || file.ranks.iter().chain(file.helpers.iter().map(|helper| &helper.steps));
    let operations: usize = all().flatten().map(|step| step.ops.len().max(1)).sum();
    if ranks + file.helpers.len() > limits::FOLLOWED_RANKS || operations > limits::OPERATIONS {
        return Err(too_large("schedule"));
    }
    if file.root >= ranks || file.first_group.is_some_and(|first| first == 0 || first >= ranks) {
        return Err(invalid(match ranks {
            0 => msg!("it has no ranks. Give a list of steps for each, under \"ranks\"."),
            _ => msg!("its root and its first group must lie within its {0} ranks.", ranks),
        }));
    }
    if file.helpers.iter().any(|helper| {
        helper.switch.is_some_and(|(tier, rank)| rank >= ranks || tier > limits::LANES)
    }) {
        return Err(invalid(msg!("a helper's switch is [tier, rank], over one of its ranks.")));
    }
    let collective = file
        .collective
        .as_deref()
        .map_or(Ok(0), |name| position(name, <Collective as VariantNames>::VARIANTS));
    let collective = <Collective as VariantArray>::VARIANTS
        [collective.map_err(|why| invalid(msg!("its collective {0}", why)))?];
    if file.first_group.is_some() && collective != Collective::Allreduce {
        return Err(invalid(msg!("only an allreduce has a first group.")));
    }
    let cuts = all()
        .flatten()
        .flat_map(|step| &step.ops)
        .flat_map(|op| [op.of, op.from.as_ref().and_then(|from| from.of)]);
    let rules =
        rules(&file, cuts.flatten(), Goal { collective, ..Goal::allreduce(ranks) }.blocks())?;
    let chunks = rules.iter().map(Split::chunks).product();
    let usual = file.chunks.or((!file.split.is_empty()).then_some(chunks));
    let reader = Reader { chunks, usual, participants: all().count() };
    let mut steps =
        all().enumerate().map(|(participant, steps)| reader.entries(participant, steps));
    let script = Script {
        count: matches!(rules[..], [Split::Listed(_)]).then(|| rules[0].units()),
        collective,
        root: file.root,
        first_group: file.first_group,
        rules,
        cut_axis: file.cut_axis.filter(|&axis| axis < limits::AXES),
        sends_empty: file.sends_empty,
        equal_chunks: file.equal_chunks,
        ranks: steps.by_ref().take(ranks).collect::<Result<_>>()?,
        helpers: file
            .helpers
            .iter()
            .zip(steps)
            .map(|(helper, steps)| Ok((helper.switch, steps?)))
            .collect::<Result<_>>()?,
    };
    let is_beyond = || !file.helpers.is_empty() || all().flatten().any(|step| step.lane > 0);
    if !script.is_plain()
        && (file.version < NEWEST_VERSION || collective != Collective::Allreduce || is_beyond())
    {
        return Err(invalid(msg!(
            "lengths, buffers, padding, header and mode are for an allreduce with one lane and no helpers, in a file of version 2."
        )));
    }
    Ok(script)
}

/// The rule for some lengths, which must be the only one.
fn listed(lengths: &[u32], rules: usize) -> Result<Split> {
    let total: u64 = lengths.iter().map(|&length| u64::from(length)).sum();
    if rules > 1 || lengths.contains(&0) || !(1..=limits::LISTED_CHUNKS as u64).contains(&total) {
        return Err(invalid(msg!(
            "lengths must be the only rule of its split. Each is at least 1, and their sum is at most {0}.",
            grouped(limits::LISTED_CHUNKS as u64)
        )));
    }
    Ok(Split::listed(lengths.iter().copied()))
}

/// The file's own rules, or else the fewest even chunks that all its cuts and the goal's blocks are made of.
fn rules(file: &File, cuts: impl Iterator<Item = usize>, blocks: usize) -> Result<Vec<Split>> {
    let mut chunks = 1;
    for cut in cuts.chain(file.chunks).chain([blocks]) {
        if cut == 0 {
            return Err(invalid(msg!("a vector cannot be cut into 0 chunks.")));
        }
        let multiples = (chunks..=limits::LISTED_CHUNKS).step_by(chunks);
        chunks = { multiples }
            .find(|multiple| multiple % cut == 0)
            .ok_or_else(|| too_large("schedule"))?;
    }
    if file.split.is_empty() {
        return Ok(vec![Split::Even(blocks), Split::Even(chunks / blocks)]);
    }
    let rules: Vec<Split> = (file.split.iter())
        .map(|rule| match *rule {
            Rule::Even(chunks) => Ok(Split::Even(chunks)),
            Rule::RoundedUp(chunks) => Ok(Split::RoundedUp(chunks)),
            Rule::Halved(times) => Ok(Split::Halved(times.min(30))),
            Rule::Lengths(ref lengths) => listed(lengths, file.split.len()),
        })
        .collect::<Result<_>>()?;
    match rules.iter().fold(1usize, |product, rule| product.saturating_mul(rule.chunks())) {
        product if product == chunks => Ok(rules),
        product => Err(invalid(msg!(
            "its split makes {0} chunks, and the rest of it has {1}.",
            product,
            chunks
        ))),
    }
}

struct Reader {
    chunks: usize,
    /// The cut of an operation that names none.
    usual: Option<usize>,
    participants: usize,
}

impl Reader {
    fn entries(&self, participant: usize, steps: &[Step]) -> Result<Vec<Entry>> {
        let entry = |(position, step)| {
            self.entry(participant, steps, step).map_err(|why| {
                invalid(msg!("rank {0}, step {1}: {2}", participant, position + 1, why))
            })
        };
        steps.iter().enumerate().map(entry).collect()
    }

    fn entry(
        &self,
        participant: usize,
        steps: &[Step],
        step: &Step,
    ) -> std::result::Result<Entry, Msg> {
        at_most("lane", step.lane, limits::LANES - 1)?;
        if step
            .after
            .iter()
            .any(|&other| steps.get(other).is_none_or(|other| other.lane == step.lane))
        {
            return Err(msg!(
                "after takes the positions, from 0, of this rank's steps in other lanes."
            ));
        }
        let at = step.at.map(|at| at_most("at", at, limits::OPERATIONS)).transpose()?;
        let mut entry = Entry {
            phase: step.phase.clone(),
            at: at.map(|at| at.saturating_sub(1)),
            after: step.after.clone(),
            ..Entry::default()
        };
        (entry.step.lane, entry.step.in_arrival_order) = (step.lane, step.arrival_order);
        for op in &step.ops {
            let (span, tag) = (self.framed(op)?, at_most("tag", op.tag, MAX_TAG)?);
            let peer = || match op.peer {
                None => Err(msg!("send, recv and add need a peer.")),
                Some(peer) if peer == participant => {
                    Err(msg!("peer {0} is the rank itself. Use copy or combine.", peer))
                }
                Some(peer) => at_most("peer", peer, self.participants - 1),
            };
            let source = match (op.op, &op.from) {
                (OpKind::Send, _) => {
                    let card = op.card.map(|card| at_most("card", card, MAX_CARD)).transpose()?;
                    entry.lines.insert(entry.step.sends.len(), op.line);
                    entry.step.sends.push(Send { to: peer()?, tag, span, card });
                    continue;
                }
                (OpKind::Recv | OpKind::Add, _) => Source::Message { from: peer()?, tag },
                (_, Some(from)) => Source::Local(self.span(&from.chunks, from.of, from.buffer)?),
                (_, None) => return Err(msg!("copy and combine need a from.")),
            };
            let merge = match op.op {
                OpKind::Recv | OpKind::Copy => Merge::Overwrite,
                _ if op.incoming_first => Merge::Prepend,
                _ => Merge::Append,
            };
            entry.lines.push(op.line);
            entry.step.writes.push(Write { source, span, merge });
        }
        Ok(entry)
    }

    /// An operation's own span.
    fn framed(&self, op: &Op) -> std::result::Result<Span, Msg> {
        let span = match op.chunks.as_deref() {
            _ if op.buffers.is_empty() => self.span(&op.chunks, op.of, op.buffer)?,
            Some(chunks)
                if chunks.len() == op.buffers.len()
                    && op.of.or(self.usual) == Some(self.chunks) =>
            {
                let place = |(&buffer, &chunk)| -> std::result::Result<_, Msg> {
                    let buffer = Buffer(at_most("buffer", buffer, limits::LANES - 1)?);
                    Ok((buffer, at_most("chunk", chunk, self.chunks - 1)?))
                };
                let places = op.buffers.iter().zip(chunks).map(place);
                Span::gathered(places.collect::<std::result::Result<Vec<_>, _>>()?)
            }
            _ => {
                return Err(msg!(
                    "buffers takes a buffer for each entry of chunks, which must be the finest ones."
                ));
            }
        };
        let padding = at_most("padding", op.padding as usize, limits::PADDING)? as u32;
        let header = at_most("header", op.header as usize, limits::HEADER)? as u32;
        let span = span.framed(Overhead { padding, header }, op.mode);
        match op.op {
            OpKind::Copy | OpKind::Combine if span.framing.is_some() => {
                Err(msg!("only a message has buffers, padding, header and mode."))
            }
            _ => Ok(span),
        }
    }

    fn span(
        &self,
        chunks: &Option<Vec<usize>>,
        of: Option<usize>,
        buffer: usize,
    ) -> std::result::Result<Span, Msg> {
        let mut span =
            Span::chunks(0..self.chunks).of(Buffer(at_most("buffer", buffer, limits::LANES - 1)?));
        let Some(chunks) = chunks else { return Ok(span) };
        let cut = of.or(self.usual).ok_or_else(|| {
            msg!("it names chunks, so the file needs their number, as \"chunks\".")
        })?;
        if chunks.len() > cut {
            return Err(msg!(
                "an operation names {0} chunks, and there are only {1}.",
                chunks.len(),
                cut
            ));
        }
        let each = self.chunks / cut;
        span.ranges.clear();
        for &chunk in chunks {
            let start = at_most("chunk", chunk, cut - 1)? * each;
            match span.ranges.last_mut() {
                Some(last) if last.end == start => last.end += each,
                _ => span.ranges.push(start..start + each),
            }
        }
        Ok(span)
    }
}

fn at_most(name: &str, number: usize, most: usize) -> std::result::Result<usize, Msg> {
    if number <= most {
        Ok(number)
    } else {
        Err(msg!("{0} {1} is not from 0 to {2}.", name, number, most))
    }
}
