//! Reads each key into the part of a scenario that it belongs to.

use super::fields::Fields;
use super::{Defaults, Prepared, Scenario, TRAINING_KEYS, USUAL_TIMEOUT, ids, rows, size, wiring};
use crate::algorithms::{self, Setup, Workload};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::options::Options;
use crate::base::{Hardware, units};
use crate::data::{Dtype, Inputs, Op};
use crate::execute::{Divide, Emulation, Fault, RunOptions};
use crate::gpu::{GpuSpec, Transport};
use crate::schedule::{Collective, Flaw};
use crate::topology::{self, Impairments, NetworkSpec, Placement, Routing};

impl Prepared {
    /// Reads the keys. Those that are left out take their defaults.
    pub fn scenario(&self) -> Result<Scenario> {
        let fields =
            &Fields::new(self.pairs.iter().map(|(key, text)| (&**key, &**text)).collect())?;
        let (graph, mut notes) = (self.attachments.graph.clone(), self.attachments.notes.clone());
        let collective = fields.named("collective")?.unwrap_or(Collective::Allreduce);
        let (algorithm, options) =
            algorithms::choose(fields.text("algorithm").unwrap_or(algorithms::usual(collective)))?;
        let transport = fields.named("fabric")?.unwrap_or(Transport::Infiniband);
        let gpu = fields.text("gpu").map(|text| GpuSpec::parse(text, transport)).transpose()?;
        if gpu.is_none() && fields.text("fabric").is_some() {
            notes.push(msg!("The key fabric has no effect until gpu names the GPUs."));
        }
        if let Some(key) = TRAINING_KEYS.iter().find(|key| fields.text(key).is_some()) {
            notes.push(msg!("The key {0} has an effect only on a training step.", key));
        }
        let usual_topology = gpu.map_or("switch".into(), |gpu| gpu.usual_topology());
        let (generator, topology_options) = match graph {
            Some(_) => (&topology::IMPORTED, Options::default()),
            None => topology::choose(fields.text("topology").unwrap_or(&usual_topology))?,
        };
        let dtype = fields.named("dtype")?.unwrap_or(Dtype::F32);
        let seed = fields.whole("seed", 0..=u32::MAX.into())?.unwrap_or(1) as u32;
        let inputs = inputs(fields, dtype, seed, &mut notes)?;
        let ids = fields.read("ids", ids::parse)?;
        let placement = fields.read("placement", wiring::placement)?.unwrap_or(Placement::Linear);
        let workload =
            workload(fields, (collective, dtype), ids, inputs.as_ref(), &placement, gpu)?;
        let (library, buffered) = (
            fields.named("library")?,
            fields.read("buffered", units::bytes_or_infinite)?.flatten(),
        );
        let flaw = fields.text("flaw").map(Flaw::parse).transpose()?;
        let hardware = hardware(fields, gpu.map(|gpu| gpu.usual_bandwidth(generator.name)))?;
        let network = NetworkSpec {
            generator,
            options: topology_options,
            graph,
            is_preset: fields.has_preset() || gpu.is_some(),
            latency: fields.read("latency", units::seconds)?.unwrap_or(0.0),
            routing: fields.named("routing")?.unwrap_or(Routing::Static),
            placement,
            seed,
            impairments: impairments(fields, workload.ranks)?,
        };
        let run = run_options(fields, inputs, seed, self.defaults)?;
        if run.divide == Divide::Half && workload.op == Op::Mean && !dtype.is_float() {
            return Err(Error::conflict(
                "divide",
                msg!("half divides by a square root, so it needs a float dtype."),
            ));
        }
        let schedules = self.attachments.schedules.as_slice().into();
        let setup = Setup {
            workload,
            network,
            hardware,
            gpu,
            algorithm,
            options,
            has_few_segments: self.defaults == Defaults::Stage,
            library,
            buffered,
            schedules,
            synthesized: self.attachments.synthesized.clone(),
            notes,
        };
        // A call that ignores the network still rejects a wrong one.
        setup.topology()?;
        Ok(Scenario { setup, flaw, run })
    }
}

fn inputs(
    fields: &Fields,
    dtype: Dtype,
    seed: u32,
    notes: &mut Vec<Msg>,
) -> Result<Option<Inputs>> {
    Ok(match fields.text("inputs") {
        None => None,
        Some(text) if text.trim().eq_ignore_ascii_case("digits") => Some(Inputs::Digits),
        Some(text) if text.trim().eq_ignore_ascii_case("random") => Some(Inputs::Random { seed }),
        Some(text) if text.trim().eq_ignore_ascii_case("small") => {
            Some(Inputs::small(fields.named("op")?.unwrap_or(Op::Sum)))
        }
        Some(text) => Some(Inputs::Rows(rows::parse(text, dtype, notes)?.into())),
    })
}

/// The inputs, the ids and the placement can each tell the number of ranks.
fn workload(
    fields: &Fields,
    (collective, dtype): (Collective, Dtype),
    ids: Option<Vec<String>>,
    inputs: Option<&Inputs>,
    placement: &Placement,
    gpu: Option<GpuSpec>,
) -> Result<Workload> {
    let rows = if let Some(Inputs::Rows(rows)) = inputs { Some(&rows[..]) } else { None };
    let ranks =
        size::ranks(fields, ids.as_deref(), rows, placement, gpu.map(|spec| spec.gpu.per_node))?;
    let shape = size::shape(fields)?;
    let count = size::count(fields, shape.as_ref(), rows, dtype)?;
    let root = fields.whole("root", 0..=ranks as u64 - 1)?.unwrap_or(0) as usize;
    let mut elements = size::costed_elements(fields, count, dtype)?;
    if collective == Collective::Alltoall {
        elements = size::in_equal_blocks(ranks, count, elements)?;
    }
    let op = fields.named("op")?.unwrap_or(Op::Sum);
    Ok(Workload {
        collective,
        ranks,
        ids: ids.map(Into::into),
        root,
        count,
        shape,
        elements,
        dtype,
        op,
    })
}

fn hardware(fields: &Fields, usual_bandwidth: Option<f64>) -> Result<Hardware> {
    // Between GPUs it is the quickest step in NCCL's tuning model.
    let usual_alpha = if usual_bandwidth.is_some() { 0.6e-6 } else { 5e-6 };
    Ok(Hardware {
        alpha: fields.read("alpha", units::seconds)?.unwrap_or(usual_alpha),
        bandwidth: fields
            .read("bandwidth", units::bandwidth)?
            .or(usual_bandwidth)
            .unwrap_or((25u64 << 30) as f64),
        gamma: fields.read("gamma", units::seconds_per_byte)?.unwrap_or(0.0),
    })
}

fn impairments(fields: &Fields, ranks: usize) -> Result<Impairments> {
    Ok(Impairments {
        slow: fields.read("slow", wiring::slow)?.unwrap_or_default(),
        cut: fields.read("cut", wiring::cut)?.unwrap_or_default(),
        late: fields.read("late", |text| wiring::late(text, ranks))?.unwrap_or_default(),
    })
}

fn run_options(
    fields: &Fields,
    inputs: Option<Inputs>,
    seed: u32,
    defaults: Defaults,
) -> Result<RunOptions> {
    let seconds = |key, least| fields.read(key, |text| units::wait(text, least));
    Ok(RunOptions {
        inputs,
        is_by_hand: defaults != Defaults::Api,
        seed,
        divide: fields.named("divide")?.unwrap_or(Divide::After),
        faults: Fault::parse_all(fields.text("fault").unwrap_or(""))?,
        timeout: seconds("timeout", limits::LEAST_TIMEOUT)?.unwrap_or(USUAL_TIMEOUT),
        emulation: Emulation {
            scale: fields.read("emulate", units::factor)?.unwrap_or(0.0),
            jitter: seconds("jitter", 0.0)?.unwrap_or(0.0),
            combine: seconds("combine", 0.0)?.unwrap_or(0.0),
        },
        engine: fields.named("engine")?,
        repeat: fields.whole("repeat", 1..=limits::REPEAT)?.unwrap_or(1) as usize,
    })
}
