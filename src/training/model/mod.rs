//! A model as a step sees it: its tensors in the order in which their gradients become ready.

mod built_in;
mod config;
mod counts;
mod resnet;
mod transformer;

pub use built_in::BUILT_IN;

use super::Part;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::{grouped, short};
use crate::formats::Text;
use counts::Counts;
use serde::Serialize;

/// What the key `tokens` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Samples {
    /// For a language model.
    Tokens,
    /// For a convolutional network.
    Images,
}

/// One use of a tensor of parameters.
#[derive(Clone, Copy, Debug)]
pub struct Tensor {
    /// The elements of its gradient. Tied weights have them only at their last use in backward.
    pub elements: u64,
    /// Its FLOP for one sample in forward. Backward takes twice as many.
    pub flops: f64,
    /// The layer that it is sharded with, and that layer's number.
    pub layer: (Part, usize),
    /// The allreduces of tensor parallelism that follow it in forward, and in backward.
    pub allreduces: [usize; 2],
}

impl Tensor {
    /// Weights that take a multiplication and an addition each for a sample.
    fn matrix(elements: u64, layer: (Part, usize)) -> Self {
        Self { elements, flops: 2.0 * elements as f64, layer, allreduces: [0; 2] }
    }

    /// Weights that are only looked up, or whose arithmetic is negligible.
    fn idle(elements: u64, layer: (Part, usize)) -> Self {
        Self { flops: 0.0, ..Self::matrix(elements, layer) }
    }
}

/// How much is known of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A transformer with so many attention heads.
    Transformer(u64),
    /// A convolutional network.
    Convolutional,
    /// Only its tensors.
    List,
    /// Only its number of parameters.
    Count,
}

/// What is trained.
#[derive(Clone, Debug)]
pub struct Model {
    pub title: Msg,
    pub name: Option<&'static str>,
    pub kind: Kind,
    pub tensors: Vec<Tensor>,
    /// The layers of the transformer that it is, or is taken for.
    pub layers: usize,
    /// The elements of one token's activations between those layers.
    pub width: u64,
    /// What was guessed in reading it.
    pub notes: Vec<Msg>,
}

/// A transformer's layer holds this many square matrices: four for attention and eight for the MLP.
const SQUARES: u64 = 12;
/// The usual width of a transformer for each of its layers, as in GPT-3 and Llama.
const WIDTH_PER_LAYER: f64 = 128.0;

impl Model {
    /// Reads a name, a `config.json`, a number of parameters or a list of tensors.
    pub fn read(given: &str) -> Result<Self> {
        let text = Text::clean("model", given)?;
        let model = match text.whole.trim() {
            json if json.contains('{') => config::read(&text)?,
            name if name.starts_with(char::is_alphabetic) && !name.contains(['\n', '[']) => {
                built_in::named(name)?
            }
            _ => match counts::read(&text)? {
                Counts::Parameters(parameters) => Self::of_count(parameters),
                Counts::Tensors(sizes) => Self::of_list(&sizes),
            },
        };
        match model.parameters() {
            0 => Err(Error::invalid("model", msg!("it has no parameters. Give at least one."))),
            parameters if parameters > limits::PARAMETERS => Err(too_large()),
            _ => Ok(model),
        }
    }

    pub fn parameters(&self) -> u64 {
        self.tensors.iter().fold(0, |sum, tensor| sum.saturating_add(tensor.elements))
    }

    /// The FLOP for one sample in forward.
    pub fn flops(&self) -> f64 {
        self.tensors.iter().map(|tensor| tensor.flops).sum()
    }

    pub fn samples(&self) -> Samples {
        if self.kind == Kind::Convolutional { Samples::Images } else { Samples::Tokens }
    }

    /// A transformer of the usual proportions, as equal tensors.
    fn of_count(parameters: u64) -> Self {
        let layers = usual_shape(parameters).0 as u64;
        let count = layers * SQUARES;
        let tensor = |at: u64| {
            let elements = parameters / count + u64::from(at < parameters % count);
            Tensor::matrix(elements, (Part::Layer, (layers - at / SQUARES) as usize))
        };
        let title = msg!("a model of {0} parameters", in_words(parameters));
        Self::shaped(title, Kind::Count, (0..count).map(tensor).collect())
    }

    fn of_list(sizes: &[u64]) -> Self {
        let tensor = |(number, &elements)| Tensor::matrix(elements, (Part::Tensor, number));
        let title = plural!(sizes.len(), "a list of {0} tensor", "a list of {0} tensors");
        Self::shaped(title, Kind::List, (1..).zip(sizes).map(tensor).collect())
    }

    /// Takes tensors for a usual transformer, whose two allreduces a layer are spread over them by size.
    fn shaped(title: Msg, kind: Kind, mut tensors: Vec<Tensor>) -> Self {
        tensors.retain(|tensor| tensor.elements > 0);
        let total: f64 = tensors.iter().map(|tensor| tensor.elements as f64).sum();
        let (layers, width) = usual_shape(total as u64);
        let (mut passed, mut placed) = (0.0, 0);
        for tensor in &mut tensors {
            passed += tensor.elements as f64;
            let due = (passed / total * 2.0 * layers as f64).round() as usize;
            tensor.allreduces = [due - placed; 2];
            placed = due;
        }
        Self { title, name: None, kind, tensors, layers, width, notes: Vec::new() }
    }
}

/// The layers and the width of a usual transformer with so many parameters.
fn usual_shape(parameters: u64) -> (usize, u64) {
    let square = parameters.min(limits::PARAMETERS) as f64 / SQUARES as f64;
    let layers = (square / WIDTH_PER_LAYER.powi(2)).cbrt().round().max(1.0);
    (layers as usize, (square / layers).sqrt().round().max(1.0) as u64)
}

fn in_words(count: u64) -> Msg {
    match count as f64 {
        many @ 1e12.. => msg!("{0} trillion", short(many / 1e12)),
        many @ 1e9.. => msg!("{0} billion", short(many / 1e9)),
        many @ 1e6.. => msg!("{0} million", short(many / 1e6)),
        _ => Msg::verbatim(grouped(count)),
    }
}

fn too_large() -> Error {
    Error::limit("model", msg!("the limit is {0} parameters.", in_words(limits::PARAMETERS)))
}
