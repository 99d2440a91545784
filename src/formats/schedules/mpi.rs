//! A schedule as one C program: `mpi.c`, with the scenario's constants and a table of operations put in.

use super::{Script, unsupported};
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::data::{Dtype, Op};
use crate::schedule::{Collective, Merge, Source, Span, Split};
use std::fmt::Write;

const TEMPLATE: &str = include_str!("mpi.c");
/// The least that every MPI must allow.
const MAX_TAG: usize = 32_767;

pub fn write(setup: &Setup, script: &Script) -> Result<String> {
    let (element, datatype) = match setup.dtype {
        Dtype::U8 => ("uint8_t", "MPI_UINT8_T"),
        Dtype::I32 => ("int32_t", "MPI_INT32_T"),
        Dtype::I64 => ("int64_t", "MPI_INT64_T"),
        Dtype::F32 => ("float", "MPI_FLOAT"),
        Dtype::F64 => ("double", "MPI_DOUBLE"),
        Dtype::F16 | Dtype::Bf16 => {
            return Err(unsupported("MPI", msg!("it has no 16-bit floats. Use f32")));
        }
    };
    let (operator, combined) = match setup.op {
        Op::Sum | Op::Mean => ("SUM", "(a) + (b)"),
        Op::Prod => ("PROD", "(a) * (b)"),
        Op::Min => ("MIN", "(a) < (b) ? (a) : (b)"),
        Op::Max => ("MAX", "(a) > (b) ? (a) : (b)"),
        Op::Concat => {
            return Err(unsupported("MPI", msg!("it has no concat to check against. Use sum")));
        }
    };
    let (ranks, chunks) = (script.ranks.len(), script.chunks());
    let multiple = if script.equal_chunks {
        chunks
    } else if script.collective == Collective::Alltoall {
        ranks
    } else {
        1
    };
    let largest = setup.elements.next_multiple_of(multiple as u64);
    let mut sends = script.ranks.iter().flatten().flat_map(|entry| &entry.step.sends);
    let restrictions = [
        (
            !script.helpers.is_empty(),
            static_msg!(
                "the program has a process for each rank, and none for servers or switches"
            ),
        ),
        (
            largest > i32::MAX as u64,
            static_msg!("its counts are limited to 2^31 elements. Use fewer bytes"),
        ),
        (sends.any(|send| send.tag > MAX_TAG), static_msg!("its tags are limited to 32,767")),
    ];
    if let Some(&(_, why)) = restrictions.iter().find(|restriction| restriction.0) {
        return Err(unsupported("MPI", why.into()));
    }
    let rule = |rule: &Split| match *rule {
        Split::RoundedUp(chunks) => format!("{{ROUNDED_UP, {chunks}}}"),
        Split::Halved(_) => format!("{{HALVED, {}}}", rule.chunks()),
        _ => format!("{{EVEN, {}}}", rule.chunks()),
    };
    let (operations, ranges) = operations(script)?;
    let mean = if setup.op == Op::Mean {
        "\n * A mean is this sum and then a division, which is left out."
    } else {
        ""
    };
    let values = [
        (
            "ALGORITHM",
            setup.options.spelled(setup.algorithm.name).replace(|c: char| !is_safe_in_c(c), "_"),
        ),
        ("COLLECTIVE_NAME", script.collective.as_ref().into()),
        ("COLLECTIVE", script.collective.as_ref().to_ascii_uppercase().replace('-', "_")),
        ("REMARK", mean.into()),
        ("RANKS", ranks.to_string()),
        ("ROOT", script.root.to_string()),
        ("FIRST_GROUP", script.first_group.unwrap_or(0).to_string()),
        ("CHUNKS", chunks.to_string()),
        (
            "BUFFERS",
            script
                .ranks
                .iter()
                .flatten()
                .map(|entry| entry.buffers())
                .max()
                .unwrap_or(1)
                .to_string(),
        ),
        ("LARGEST", largest.to_string()),
        ("MULTIPLE", multiple.to_string()),
        ("SENDS_EMPTY", u8::from(script.sends_empty).to_string()),
        ("ELEMENT", element.into()),
        ("DATATYPE", datatype.into()),
        ("OPERATOR", operator.into()),
        ("COMBINED", combined.into()),
        ("CUTS", script.rules.iter().map(rule).collect::<Vec<_>>().join(", ")),
        ("RANGES", ranges),
        ("OPERATIONS", operations),
    ];
    Ok(values.iter().fold(TEMPLATE.to_owned(), |program, (name, value)| {
        program.replace(&format!("@{name}@"), value)
    }))
}

/// Whether it can stand in a comment and in a string alike.
fn is_safe_in_c(character: char) -> bool {
    character.is_ascii_alphanumeric() || " -_:=,.()+".contains(character)
}

/// The rows of the table of operations, rank by rank in the order of the step clock, and those of the table of ranges.
fn operations(script: &Script) -> Result<(String, String)> {
    let (ticks, mut rows, mut ranges) = (script.arranged()?.ticks, String::new(), String::new());
    let (mut known, mut listed) = (std::collections::BTreeMap::new(), 0);
    let mut place = |span: &Span| {
        let bounds: Vec<_> = span.ranges.iter().map(|range| (range.start, range.end)).collect();
        let first = *known.entry(bounds).or_insert_with_key(|bounds| {
            for (at, (start, end)) in bounds.iter().enumerate() {
                let _ = writeln!(ranges, "    /* {} */ {{{start}, {end}}},", listed + at);
            }
            listed += bounds.len();
            listed - bounds.len()
        });
        format!("{{{}, {first}, {}}}", span.buffer.0, span.ranges.len())
    };
    for (rank, entries) in script.ranks.iter().enumerate() {
        let mut order: Vec<usize> = (0..entries.len()).collect();
        order.sort_by_key(|&entry| ticks[rank][entry]);
        // Within a tick all sends come first, so that no rank waits for a message that it holds back itself.
        for tick in order.chunk_by(|&one, &other| ticks[rank][one] == ticks[rank][other]) {
            let phase = tick.iter().find_map(|&entry| entries[entry].phase.as_ref());
            let phase = phase.map_or(String::new(), |name| {
                format!(": {}", name.replace(|c: char| !is_safe_in_c(c), "_"))
            });
            let _ =
                writeln!(rows, "    /* rank {rank}, step {}{phase} */", ticks[rank][tick[0]] + 1);
            for send in tick.iter().flat_map(|&entry| &entries[entry].step.sends) {
                let _ = writeln!(
                    rows,
                    "    {{{rank}, SEND, {}, {}, KEEP, {}, {{0, 0, 0}}}},",
                    send.to,
                    send.tag,
                    place(&send.span)
                );
            }
            for write in tick.iter().flat_map(|&entry| &entries[entry].step.writes) {
                let merge = match write.merge {
                    Merge::Overwrite => "OVERWRITE",
                    Merge::Append => "OWN_FIRST",
                    Merge::Prepend => "INCOMING_FIRST",
                };
                let (verb, peer, tag, source) = match &write.source {
                    &Source::Message { from, tag } => ("RECEIVE", from, tag, "{0, 0, 0}".into()),
                    Source::Local(source) => ("LOCAL", rank, 0, place(source)),
                };
                let _ = writeln!(
                    rows,
                    "    {{{rank}, {verb}, {peer}, {tag}, {merge}, {}, {source}}},",
                    place(&write.span)
                );
            }
        }
    }
    Ok((rows, ranges))
}
