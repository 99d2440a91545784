//! The keys `tokens`, `flops` and `parallel`, read for a model and a machine.

use super::groups::Nodes;
use super::model::{Kind, Model, Samples};
use super::parallel::{BUCKET, OVERLAP, PARALLELISMS, Parallel, SHARD, TENSOR};
use crate::algorithms::Setup;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::options::{Options, spelled_with};
use crate::base::units::{self, Read};
use crate::base::words::{grouped, quoted};
use crate::data::Dtype;
use crate::scenario::{self, Pairs};
use serde::Serialize;

/// The share of a GPU's peak that a well-tuned transformer achieves.
const TRANSFORMER_SHARE: f64 = 0.4;
/// The same for ResNet-50, which spends more of its time on memory.
const CONVOLUTION_SHARE: f64 = 0.2;
/// The peak where no GPU is named: about an H100's.
const USUAL_PEAK: f64 = 1e15;
/// A bucket that holds any model.
const BOUNDLESS: u64 = 1 << 52;

/// The keys of training, with their defaults filled in.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TrainingJob"))]
pub struct Job {
    /// How a sentence names the model.
    pub model: Msg,
    /// Its name, if it is built in.
    pub model_name: Option<&'static str>,
    /// What `tokens` counts.
    pub samples: Samples,
    /// How many of those a step has for each GPU.
    pub tokens: f64,
    /// The FLOP/s that a GPU achieves.
    pub flops: f64,
    /// The GPUs.
    pub ranks: usize,
    /// The type of all that is sent.
    pub dtype: Dtype,
    /// What is sharded.
    pub parallel: Parallel,
    /// The size at which a bucket is sent; none for PyTorch's default.
    pub bucket: Option<u64>,
    /// Whether collectives run while the GPUs compute.
    pub overlap: bool,
    /// The GPUs that split each layer's matrices.
    pub tensor: usize,
    /// The GPUs that share one copy of what is sharded.
    pub shard: usize,
}

/// The share of a GPU's peak that a model is taken to achieve.
pub fn achieved_share(model: &Model) -> f64 {
    if model.kind == Kind::Convolutional { CONVOLUTION_SHARE } else { TRANSFORMER_SHARE }
}

impl Job {
    pub(super) fn read(
        pairs: &Pairs,
        model: &Model,
        (setup, nodes): (&Setup, &Nodes),
        notes: &mut Vec<Msg>,
    ) -> Result<Self> {
        let given = |key| scenario::given(pairs, key).map(str::trim);
        let read = |key, reader: fn(&str) -> Read<f64>| {
            given(key).map(reader).transpose().map_err(|why| Error::invalid(key, why))
        };
        // Every kind takes every option, so that changing the kind keeps a link valid.
        let entries = PARALLELISMS
            .each_ref()
            .map(|entry| (entry.name.as_ref(), &[BUCKET, OVERLAP, TENSOR, SHARD][..]));
        let (index, options) =
            Options::parse("parallel", given("parallel").unwrap_or("ddp"), &entries)?;
        let entry = &PARALLELISMS[index];
        for (option, _) in options.given() {
            if !entry.options.iter().any(|own| own.name == *option) {
                notes.push(msg!("The option {0} has no effect on {1}.", option, entry.title));
            }
        }
        let tensor = options.whole(TENSOR.name, 1..=limits::RANKS)?.unwrap_or(1);
        check_tensor(tensor, model, notes)?;
        nodes.check_block(TENSOR.name, tensor, setup.ranks)?;
        let shard = match (entry.name, options.whole(SHARD.name, 1..=limits::RANKS)?) {
            (Parallel::Ddp, _) => 1,
            (Parallel::Hsdp, Some(shard)) => {
                let what = if tensor > 1 { "tensor × shard" } else { SHARD.name };
                nodes.check_block(what, shard.saturating_mul(tensor), setup.ranks)?;
                shard
            }
            (Parallel::Hsdp, None) => nodes.usual_shard(setup.ranks, tensor),
            _ => setup.ranks / tensor,
        };
        let peak = setup.gpu.map_or(USUAL_PEAK, |spec| spec.gpu.peak_flops);
        let flops = read("flops", flops)?.unwrap_or((peak * achieved_share(model)).round());
        if flops < 1e4 {
            notes.push(msg!("A rate without a unit is in FLOP/s. For TFLOP/s, write {0}T.", flops));
        }
        let usual_tokens = if model.samples() == Samples::Images { 64.0 } else { 8192.0 };
        Ok(Self {
            model: model.title.clone(),
            model_name: model.name,
            samples: model.samples(),
            tokens: read("tokens", tokens)?.unwrap_or(usual_tokens),
            flops,
            ranks: setup.ranks,
            dtype: setup.dtype,
            parallel: entry.name,
            bucket: bucket(&options, notes)?,
            overlap: options.text(OVERLAP.name) != Some("off"),
            tensor,
            shard,
        })
    }

    /// The key `parallel` that says the same. `hsdp` gets its usual shard unless `has_shard`.
    pub(super) fn spelled(&self, has_shard: bool) -> String {
        let bucket = self.bucket.filter(|_| !self.parallel.shards_weights());
        let options = [
            (BUCKET.name, bucket.map(spelled_size)),
            (OVERLAP.name, (!self.overlap).then(|| "off".into())),
            (TENSOR.name, (self.tensor > 1).then(|| self.tensor.to_string())),
            (SHARD.name, has_shard.then(|| self.shard.to_string())),
        ];
        spelled_with(self.parallel.as_ref(), &options)
    }
}

/// A size as a key has it, without rounding.
pub fn spelled_size(bytes: u64) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB"), (0, "B")]
        .into_iter()
        .find(|&(bits, _)| bytes.trailing_zeros() >= bits && bytes >> bits > 0);
    match unit {
        _ if bytes >= BOUNDLESS => "inf".into(),
        Some((bits, name)) => format!("{}{name}", bytes >> bits),
        None => "0".into(),
    }
}

fn bucket(options: &Options, notes: &mut Vec<Msg>) -> Result<Option<u64>> {
    let Some(text) = options.text(BUCKET.name) else { return Ok(None) };
    let bytes = units::bytes_or_infinite(text)
        .map_err(|why| Error::invalid("parallel", Msg::verbatim(BUCKET.name).then(why)))?;
    if let Ok(bytes @ 1..1024) = units::whole(text) {
        notes.push(msg!(
            "A bucket without a unit is in bytes. For PyTorch's bucket_cap_mb, write {0}MiB.",
            bytes
        ));
    }
    Ok(Some(bytes.map_or(BOUNDLESS, |bytes| bytes.min(BOUNDLESS))))
}

fn tokens(text: &str) -> Read<f64> {
    match units::amount(text)? {
        tokens if (1.0..=limits::TOKENS as f64).contains(&tokens) => Ok(tokens),
        _ => Err(msg!("{0} is not from 1 to {1}.", quoted(text), grouped(limits::TOKENS))),
    }
}

fn flops(text: &str) -> Read<f64> {
    let lower = text.to_ascii_lowercase();
    let unit = ["flop/s", "flops/s", "flops", "flop"].iter().find(|unit| lower.ends_with(**unit));
    match units::amount(&text[..text.len() - unit.map_or(0, |unit| unit.len())]) {
        Ok(rate @ 1.0..) => Ok(rate),
        _ => Err(msg!(
            "{0} is not the rate of a GPU in FLOP/s. Write it like 400T or 4e14.",
            quoted(text)
        )),
    }
}

fn check_tensor(ways: usize, model: &Model, notes: &mut Vec<Msg>) -> Result<()> {
    match model.kind {
        Kind::Convolutional if ways > 1 => {
            let why = msg!("tensor splits a transformer's layers, and {0} has none. Leave it out.", model.title);
            return Err(Error::conflict("parallel", why));
        }
        Kind::Transformer(heads) if !heads.is_multiple_of(ways as u64) => notes.push(msg!(
            "The {0} attention heads do not divide among {1} GPUs, which a real framework would refuse.",
            heads,
            ways
        )),
        _ => {}
    }
    Ok(())
}
