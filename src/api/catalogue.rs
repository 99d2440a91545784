use crate::algorithms::{
    ALGORITHMS, AUTO, Algorithm, Library, PROGRAM, SCHEDULE, SYNTHESIZED, usual,
};
use crate::base::options::Setting;
use crate::gpu::{GPU_OPTIONS, GPUS, Gpu};
use crate::scenario::KEYS;
use crate::schedule::{Collective, Flaw};
use crate::topology::{Generator, PRESETS, Preset, TOPOLOGIES};
use serde::Serialize;
use strum::VariantArray;

/// Everything that a scenario can name. Controls and help texts are made from it.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Catalogue {
    /// The algorithms.
    pub algorithms: &'static [&'static Algorithm],
    /// The topology generators.
    pub topologies: &'static [&'static Generator],
    /// Real hardware.
    pub presets: &'static [Preset],
    /// The GPUs that NCCL's estimate knows.
    pub gpus: &'static [&'static str],
    /// The GPUs that the key `gpu` names.
    #[serde(rename = "gpuModels")]
    pub gpu_models: &'static [Gpu],
    /// That key's options.
    #[serde(rename = "gpuOptions")]
    pub gpu_options: &'static [Setting],
    /// The keys of a scenario.
    pub keys: &'static [Setting],
    /// The entry that stands for a library's own choice of algorithm.
    pub auto: &'static Algorithm,
    /// The entry that stands for a schedule that is made for the network.
    pub synthesized: &'static Algorithm,
    /// The entries that stand for a program and for a schedule file.
    pub written: [&'static Algorithm; 2],
    /// Each collective, with the algorithm that it has unless another is asked for.
    pub collectives: Vec<(Collective, &'static str)>,
    /// Each library, with its name and version for people.
    pub libraries: Vec<(Library, &'static str)>,
    /// The mistakes that can be put into a schedule.
    pub flaws: Vec<Setting>,
    /// What can go wrong in a run.
    pub faults: Vec<Setting>,
}

/// Lists the algorithms, topologies and keys.
pub fn catalogue() -> Catalogue {
    Catalogue {
        algorithms: ALGORITHMS,
        topologies: TOPOLOGIES,
        presets: PRESETS,
        gpus: &crate::cost::GPUS,
        gpu_models: GPUS,
        gpu_options: GPU_OPTIONS,
        keys: KEYS,
        auto: &AUTO,
        synthesized: &SYNTHESIZED,
        written: [&PROGRAM, &SCHEDULE],
        collectives: Collective::VARIANTS
            .iter()
            .map(|&collective| (collective, usual(collective)))
            .collect(),
        libraries: Library::VARIANTS.iter().map(|&library| (library, library.title())).collect(),
        flaws: Flaw::kinds(),
        faults: crate::execute::Fault::kinds(),
    }
}
