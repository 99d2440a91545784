//! The tensors of Hugging Face's language models, in the order in which PyTorch's autograd reaches them.

use super::{Kind, Model, Tensor};
use crate::base::msg::Msg;
use crate::training::Part;

/// The sizes of a decoder.
#[derive(Clone, Copy, Debug)]
pub struct Transformer {
    pub family: Family,
    pub vocabulary: u64,
    pub width: u64,
    pub layers: usize,
    pub heads: u64,
    /// The width inside the MLP.
    pub inner: u64,
    /// Whether the head shares the embedding's weights.
    pub is_tied: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Family {
    /// Learned positions, LayerNorm, one matrix for q, k and v, and a bias everywhere.
    Gpt2 { positions: u64 },
    /// RMSNorm, grouped queries and a gated MLP. Mistral and Qwen2 differ only in their biases.
    Llama { key_value_heads: u64, head_width: u64, biases: Biases },
}

#[derive(Clone, Copy, Debug)]
pub struct Biases {
    pub query_key_value: bool,
    pub output: bool,
    pub mlp: bool,
}

impl Biases {
    pub const NONE: Self = Self { query_key_value: false, output: false, mlp: false };
    pub const QWEN2: Self = Self { query_key_value: true, ..Self::NONE };
}

/// A linear map: its inputs, its outputs, and whether it has a bias.
type Linear = (u64, u64, bool);

impl Transformer {
    pub fn model(&self, title: Msg) -> Model {
        let (width, table) = (self.width, self.vocabulary.saturating_mul(self.width));
        let (embedding, norms) = ((Part::Embedding, 1), self.norm_tensors());
        let head = if self.is_tied { embedding } else { (Part::Head, 1) };
        let elements = if self.is_tied { 0 } else { table };
        let mut tensors = vec![Tensor { elements, ..Tensor::matrix(table, head) }];
        tensors.extend(vec![Tensor::idle(width, head); norms]);
        for layer in (1..=self.layers).rev().map(|number| (Part::Layer, number)) {
            for block in self.blocks() {
                // Megatron splits a block's first maps by columns and its last by rows.
                for (at, &(inputs, outputs, has_bias)) in block.iter().enumerate() {
                    tensors.extend(has_bias.then(|| Tensor::idle(outputs, layer)));
                    tensors.push(Tensor {
                        allreduces: [at == 0, at + 1 == block.len()].map(usize::from),
                        ..Tensor::matrix(inputs.saturating_mul(outputs), layer)
                    });
                }
                tensors.extend(vec![Tensor::idle(width, layer); norms]);
            }
        }
        if let Family::Gpt2 { positions } = self.family {
            tensors.push(Tensor::idle(positions.saturating_mul(width), embedding));
        }
        tensors.push(Tensor::idle(table, embedding));
        let kind = Kind::Transformer(self.heads);
        Model { title, name: None, kind, tensors, layers: self.layers, width, notes: Vec::new() }
    }

    fn norm_tensors(&self) -> usize {
        if matches!(self.family, Family::Gpt2 { .. }) { 2 } else { 1 }
    }

    /// The MLP and the attention of one layer, each from its last map to its first.
    fn blocks(&self) -> [Vec<Linear>; 2] {
        let (width, inner) = (self.width, self.inner);
        match self.family {
            Family::Gpt2 { .. } => [
                vec![(inner, width, true), (width, inner, true)],
                vec![(width, width, true), (width, 3 * width, true)],
            ],
            Family::Llama { key_value_heads, head_width, biases } => {
                let (up, queries) = ((width, inner, biases.mlp), self.heads * head_width);
                let keys = (width, key_value_heads * head_width, biases.query_key_value);
                [
                    vec![(inner, width, biases.mlp), up, up],
                    vec![(queries, width, biases.output), keys, keys, (width, queries, keys.2)],
                ]
            }
        }
    }
}
