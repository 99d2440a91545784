//! The models that have a name, with the sizes of their published configurations.

use super::transformer::{Biases, Family, Transformer};
use super::{Model, resnet};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::words::{quoted, suggestion};

pub struct BuiltIn {
    pub name: &'static str,
    pub title: &'static str,
    transformer: Option<Transformer>,
}

const fn gpt2([width, layers, heads]: [u64; 3]) -> Option<Transformer> {
    Some(Transformer {
        family: Family::Gpt2 { positions: 1024 },
        vocabulary: 50_257,
        width,
        layers: layers as usize,
        heads,
        inner: 4 * width,
        is_tied: true,
    })
}

const fn llama(
    [vocabulary, width, inner]: [u64; 3],
    [layers, heads, key_value_heads]: [u64; 3],
    biases: Biases,
) -> Option<Transformer> {
    let family = Family::Llama { key_value_heads, head_width: width / heads, biases };
    let layers = layers as usize;
    Some(Transformer { family, vocabulary, width, layers, heads, inner, is_tied: false })
}

const fn entry(
    name: &'static str,
    title: &'static str,
    transformer: Option<Transformer>,
) -> BuiltIn {
    BuiltIn { name, title, transformer }
}

const PLAIN: Biases = Biases::NONE;

/// From the smallest to the largest.
pub static BUILT_IN: &[BuiltIn] = &[
    entry("resnet50", "ResNet-50", None),
    entry("gpt2", "GPT-2", gpt2([768, 12, 12])),
    entry("gpt2-xl", "GPT-2 XL", gpt2([1600, 48, 25])),
    entry("llama-2-7b", "Llama 2 7B", llama([32_000, 4096, 11_008], [32, 32, 32], PLAIN)),
    entry("mistral-7b", "Mistral 7B", llama([32_000, 4096, 14_336], [32, 32, 8], PLAIN)),
    entry("qwen2-7b", "Qwen2 7B", llama([152_064, 3584, 18_944], [28, 28, 4], Biases::QWEN2)),
    entry("llama-3-8b", "Llama 3 8B", llama([128_256, 4096, 14_336], [32, 32, 8], PLAIN)),
    entry("llama-3-70b", "Llama 3 70B", llama([128_256, 8192, 28_672], [80, 64, 8], PLAIN)),
    entry("llama-3-405b", "Llama 3.1 405B", llama([128_256, 16_384, 53_248], [126, 128, 8], PLAIN)),
];

impl BuiltIn {
    pub fn model(&self) -> Model {
        let title = Msg::verbatim(self.title);
        let model = match &self.transformer {
            Some(transformer) => transformer.model(title),
            None => resnet::resnet_50(title),
        };
        Model { name: Some(self.name), ..model }
    }
}

/// The model with a name or a title, whatever its case, hyphens and spaces.
pub fn named(name: &str) -> Result<Model> {
    let bare = |text: &str| text.replace(['-', '_', ' '], "").to_lowercase();
    let is_named = |entry: &&BuiltIn| [entry.name, entry.title].map(bare).contains(&bare(name));
    BUILT_IN.iter().find(is_named).map(BuiltIn::model).ok_or_else(|| {
        let names: Vec<_> = BUILT_IN.iter().map(|entry| entry.name).collect();
        let why = msg!(
            "{0} is not a built-in model. {1} For another, give the text of its config.json or its number of parameters, such as 7B.",
            quoted(name),
            suggestion(name, &names)
        );
        Error::invalid("model", why)
    })
}
