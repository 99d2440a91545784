use super::{FORMAT, File, Helper, NEWEST_VERSION, Op, OpKind, Place, Rule, Step, VERSION};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::formats::schedules::script::{Entry, Script, too_large};
use crate::schedule::{Collective, Merge, Source, Span, Split, Write};

pub fn write(script: &Script) -> Result<String> {
    let named = script.participants().into_iter().flatten().flat_map(|entry| &entry.step.sends);
    if named.map(|send| send.span.iter().count() as u64).sum::<u64>()
        > limits::FILE_BYTES as u64 / 8
    {
        return Err(too_large("ranks"));
    }
    let steps = |entries: &Vec<Entry>| entries.iter().map(step).collect();
    let rule = |rule: &Split| match *rule {
        Split::RoundedUp(chunks) => Rule::RoundedUp(chunks),
        Split::Halved(times) => Rule::Halved(times),
        Split::Listed(ref ends) => {
            let starts = [0].into_iter().chain(ends.iter().copied());
            Rule::Lengths(ends.iter().zip(starts).map(|(end, start)| end - start).collect())
        }
        _ => Rule::Even(rule.chunks()),
    };
    let split: Vec<_> = script.rules.iter().map(rule).collect();
    let file = File {
        format: FORMAT.into(),
        version: if script.is_plain() { VERSION } else { NEWEST_VERSION },
        collective: Some(script.collective.as_ref().into()),
        root: script.root,
        first_group: script.first_group,
        chunks: Some(script.chunks()),
        split: if script.collective == Collective::Allreduce && matches!(split[..], [Rule::Even(_)])
        {
            Vec::new()
        } else {
            split
        },
        cut_axis: script.cut_axis,
        sends_empty: script.sends_empty,
        equal_chunks: script.equal_chunks,
        helpers: script
            .helpers
            .iter()
            .map(|(switch, own)| Helper { switch: *switch, steps: steps(own) })
            .collect(),
        ranks: script.ranks.iter().map(steps).collect(),
    };
    // A line for each step. Quotes within a name are escaped, so these texts start nothing else.
    let text = serde_json::to_string(&file)
        .map_err(|error| Error::invalid("format", Msg::verbatim(error.to_string())))?;
    let text =
        text.replace("{\"phase\":", "\n{\"phase\":").replace("{\"at\":", "\n{\"at\":") + "\n";
    if text.len() > limits::FILE_BYTES { Err(too_large("ranks")) } else { Ok(text) }
}

fn step(entry: &Entry) -> Step {
    let on = |op, span: &Span| Op {
        op,
        chunks: Some(span.iter().collect()),
        buffer: if span.is_scattered() { 0 } else { span.buffer.0 },
        buffers: match span.is_scattered() {
            true => span.places().iter().map(|(buffer, _)| buffer.0).collect(),
            false => Vec::new(),
        },
        padding: span.overhead().padding,
        header: span.overhead().header,
        mode: span.mode(),
        ..Op::default()
    };
    let sends = (entry.step.sends.iter()).map(|send| Op {
        peer: Some(send.to),
        tag: send.tag,
        card: send.card,
        ..on(OpKind::Send, &send.span)
    });
    let writes = entry.step.writes.iter().map(|Write { source, span, merge }| {
        let verb =
            |overwrite, combine| if *merge == Merge::Overwrite { overwrite } else { combine };
        let op = match source {
            &Source::Message { from, tag } => {
                Op { peer: Some(from), tag, ..on(verb(OpKind::Recv, OpKind::Add), span) }
            }
            Source::Local(source) => {
                let from = Place {
                    chunks: Some(source.iter().collect()),
                    of: None,
                    buffer: source.buffer.0,
                };
                Op { from: Some(from), ..on(verb(OpKind::Copy, OpKind::Combine), span) }
            }
        };
        Op { incoming_first: *merge == Merge::Prepend, ..op }
    });
    Step {
        phase: entry.phase.clone(),
        at: entry.at.map(|tick| tick + 1),
        lane: entry.step.lane,
        after: entry.after.clone(),
        arrival_order: entry.step.in_arrival_order,
        ops: sends.chain(writes).collect(),
    }
}
