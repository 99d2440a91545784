//! Writes a file that both runtimes load and use, or says why there is none.

use super::blocks::{Block, Connection, Gpu, Kind, Line};
use super::lower::lower;
use super::runtime::{self, Limit};
use super::units::{Place, Units};
use super::{COLLECTIVES, refused};
use crate::algorithms::{Plan, Setup};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::data::Op;
use crate::formats::schedules::Script;
use crate::schedule::Collective;
use std::fmt::Write;

/// If a pipeline's segments are left open, the setups to try in its place, fastest first.
/// Each has a power of two of them, which divides the usual sizes.
pub fn pipelines(setup: &Setup) -> Result<Vec<Setup>> {
    let (algorithm, given) = (setup.algorithm, setup.options.given());
    if !algorithm.options.iter().any(|option| option.name == "segments")
        || given.iter().any(|option| ["segments", "segment"].contains(&option.0))
    {
        return Ok(Vec::new());
    }
    let with = |segments: usize| -> Result<Setup> {
        let separator = if given.is_empty() { ':' } else { ',' };
        let text = format!("{}{separator}segments={segments}", setup.spelled());
        let (_, options) =
            Options::parse("algorithm", &text, &[(algorithm.name, algorithm.options)])?;
        Ok(Setup { options, ..setup.clone() })
    };
    let chunks = |setup: &Setup| Plan::of(setup).map(|plan| plan.schedule.split.chunks());
    let fastest = (chunks(setup)? / chunks(&with(1)?)?).max(1);
    (0..=fastest.ilog2()).rev().map(|power| with(1 << power)).collect()
}

pub fn write(setup: &Setup, script: &Script) -> Result<String> {
    let (ranks, collective) = (script.ranks.len(), script.collective);
    let name = COLLECTIVES.iter().find(|known| known.1 == collective).map(|known| known.0);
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
        (ranks < 2, static_msg!("it needs 2 or more ranks")),
        (ranks > runtime::GPUS, static_msg!("its runtime reads up to 1,024 GPUs")),
    ];
    if let Some(&(_, why)) = restrictions.iter().find(|restriction| restriction.0) {
        return Err(refused(why.into()));
    }
    let arranged = script.arranged()?;
    let units = Units::of(setup, script, &arranged)?;
    let gpus = lower(script, &arranged, &units)?;
    let blocks = gpus.iter().flat_map(|gpu| &gpu.blocks);
    let channels = blocks.map(|block| block.connection.channel + 1).max().unwrap_or(1);
    let buffers = Buffers { is_output: collective == Collective::Allgather, units: units.count() };
    let scratch = gpus.iter().map(|gpu| buffers.scratch(gpu)).max().unwrap_or(0);
    let mut xml = format!(
        "<algo name=\"{}\" proto=\"Simple\" nchannels=\"{channels}\" nchunksperloop=\"{}\" ngpus=\"{ranks}\" coll=\"{}\" inplace=\"1\" outofplace=\"0\" minBytes=\"0\" maxBytes=\"{}\">\n",
        setup.algorithm.name,
        units.count(),
        name.unwrap_or(""),
        units.most_bytes()
    );
    for sentence in conditions(setup, script, &units, scratch) {
        let _ = writeln!(xml, "  <!-- {sentence} -->");
    }
    for (rank, gpu) in gpus.iter().enumerate() {
        Limit::Chunks.check(rank, buffers.scratch(gpu))?;
        buffers.write(&mut xml, rank, gpu);
    }
    Ok(xml + "</algo>\n")
}

/// When a runtime uses the file, since it says nothing when it does not.
fn conditions(setup: &Setup, script: &Script, units: &Units, scratch: usize) -> Vec<String> {
    let (count, ranks, dtype) = (units.count(), script.ranks.len(), setup.dtype);
    let multiple = count * dtype.bytes();
    let segments = setup.options.whole("segments", 1..=usize::MAX).ok().flatten();
    let sizes = match count {
        _ if count.is_power_of_two() => format!(", and every power of two from {multiple}"),
        _ if units.are_blocks() => ", and whatever nccl-tests rounds a size down to".into(),
        _ => ", but no power of two".into(),
    };
    let [fewest, most] = units.in_a_chunk();
    let all = [
        Some(format!(
            "A runtime uses this file for calls on {ranks} GPUs that work in place. Of nccl-tests' two columns, only the in-place one measures it."
        )),
        Some(format!(
            "The elements of the whole vector must be a multiple of {count}. For {}, that is {multiple} bytes and its multiples: {}{sizes}.",
            dtype.as_ref(),
            units.bytes
        )),
        Some("Any other call runs the library's own algorithm, without a warning.".into()),
        segments.map(|segments| format!("The pipeline has segments={segments}.")),
        (count != script.chunks()).then(|| {
            format!(
                "Each of the schedule's {} chunks is {fewest} to {most} of the file's, so that they divide this size.",
                script.chunks()
            )
        }),
        (scratch > 0).then(|| {
            let share = scratch as f64 / count as f64;
            format!("A GPU needs scratch space of up to {share:.2} times the vector.")
        }),
        script.collective.is_rooted().then(|| {
            "Call it only with root 0 and within one node. A runtime uses it for any root, and its network proxy counts this collective's steps differently from its kernel.".into()
        }),
    ];
    all.into_iter().flatten().collect()
}

/// The vector is the input or the output, and all other buffers lie in the scratch space.
struct Buffers {
    is_output: bool,
    units: usize,
}

impl Buffers {
    fn locate(&self, (buffer, unit): Place) -> (&'static str, usize) {
        match buffer {
            0 => (if self.is_output { "o" } else { "i" }, unit),
            _ => ("s", (buffer - 1) * self.units + unit),
        }
    }

    fn scratch(&self, gpu: &Gpu) -> usize {
        gpu.last_place().filter(|place| place.0 > 0).map_or(0, |place| self.locate(place).1 + 1)
    }

    fn write(&self, xml: &mut String, rank: usize, gpu: &Gpu) {
        let signed = |number: Option<usize>| number.map_or(-1, |number| number as i64);
        let [inputs, outputs] = if self.is_output { [0, self.units] } else { [self.units, 0] };
        let _ = writeln!(
            xml,
            "  <gpu id=\"{rank}\" i_chunks=\"{inputs}\" o_chunks=\"{outputs}\" s_chunks=\"{}\">",
            self.scratch(gpu)
        );
        // A kernel without blocks cannot be launched.
        let idle = gpu.blocks.is_empty().then(Block::default);
        for (id, block) in gpu.blocks.iter().chain(&idle).enumerate() {
            let Connection { to, from, channel } = block.connection;
            let _ = writeln!(
                xml,
                "    <tb id=\"{id}\" send=\"{}\" recv=\"{}\" chan=\"{channel}\">",
                signed(to),
                signed(from)
            );
            for (index, &Line { kind, run, awaits, signals }) in block.lines.iter().enumerate() {
                let name = match kind {
                    Kind::Send => "s",
                    Kind::Receive => "r",
                    Kind::Copy => "cpy",
                    Kind::Combine => "re",
                    Kind::Wait => "nop",
                };
                let moves = kind != Kind::Wait;
                let [(source, from), (destination, to)] = [run.from, run.to].map(|place| {
                    let (buffer, offset) = self.locate(place);
                    (buffer, signed(moves.then_some(offset)))
                });
                let _ = writeln!(
                    xml,
                    "      <step s=\"{index}\" type=\"{name}\" srcbuf=\"{source}\" srcoff=\"{from}\" dstbuf=\"{destination}\" dstoff=\"{to}\" cnt=\"{}\" depid=\"{}\" deps=\"{}\" hasdep=\"{}\"/>",
                    if moves { run.count } else { 0 },
                    signed(awaits.map(|own| own.0)),
                    signed(awaits.map(|own| own.1)),
                    u8::from(signals)
                );
            }
            *xml += "    </tb>\n";
        }
        *xml += "  </gpu>\n";
    }
}
