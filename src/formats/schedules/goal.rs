//! GOAL, the text that LogGOPSim's `txt2bin` reads. It has sizes and dependencies, but no data.

use super::{Script, unsupported};
use crate::algorithms::Plan;
use crate::algorithms::Setup;
use crate::base::error::Result;
use crate::schedule::{Merge, Source};
use std::fmt::Write;

pub fn write(setup: &Setup, plan: &Plan, script: &Script) -> Result<String> {
    if script.helpers.iter().any(|helper| helper.0.is_some()) {
        return Err(unsupported("GOAL", msg!("its switches cannot reduce")));
    }
    let (layout, participants) = (plan.layout(setup, setup.elements), script.participants());
    let mut text = format!("num_ranks {}\n", participants.len());
    for (rank, entries) in participants.into_iter().enumerate() {
        // A label must be defined before it is named, so the dependencies come last.
        let (mut block, mut needs) = (format!("\nrank {rank} {{\n"), String::new());
        let mut latest = std::collections::BTreeMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let before: Vec<usize> = latest
                .insert(entry.step.lane, index)
                .into_iter()
                .chain(entry.after.iter().copied())
                .collect();
            let sends =
                entry.step.sends.iter().map(|send| ("send", "to", send.to, send.tag, &send.span));
            let receives = entry.step.writes.iter().filter_map(|write| match write.source {
                Source::Message { from, tag } => Some(("recv", "from", from, tag, &write.span)),
                Source::Local(_) => None,
            });
            let combined = entry.step.writes.iter().filter(|write| write.merge != Merge::Overwrite);
            let nanoseconds = combined.map(|write| layout.bytes_in(&write.span)).sum::<u64>()
                as f64
                * setup.hardware.gamma
                * 1e9;
            // LogGOPSim costs a message by its bytes less one, so it cannot have empty ones.
            let messages = sends.chain(receives).filter(|message| layout.bytes_in(message.4) > 0);
            let mut labels = Vec::new();
            for (number, (verb, word, peer, tag, span)) in messages.enumerate() {
                labels.push(format!("m{index}_{number}"));
                let _ = writeln!(
                    block,
                    "{}: {verb} {}b {word} {peer} tag {tag}",
                    labels[number],
                    layout.bytes_in(span)
                );
                let _ = writeln!(needs, "step{index} requires {}", labels[number]);
            }
            let _ = writeln!(block, "step{index}: calc {}", nanoseconds.round() as u64);
            labels.extend(labels.is_empty().then(|| format!("step{index}")));
            for (label, other) in
                labels.iter().flat_map(|label| before.iter().map(move |other| (label, other)))
            {
                let _ = writeln!(needs, "{label} requires step{other}");
            }
        }
        text += &(block + &needs + "}\n");
    }
    Ok(text)
}
