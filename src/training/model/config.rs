//! A Hugging Face `config.json`. A field that is left out has the default of `transformers`.

use super::Model;
use super::transformer::{Biases, Family, Transformer};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::{grouped, quoted};
use crate::formats::Text;
use serde_json::{Map, Value};

/// Each `model_type`, and its name for people.
const FAMILIES: [(&str, &str); 4] =
    [("gpt2", "GPT-2"), ("llama", "Llama"), ("mistral", "Mistral"), ("qwen2", "Qwen2")];
const LARGEST_SIZE: u64 = 1 << 24;

struct Config(Map<String, Value>);

pub fn read(text: &Text) -> Result<Model> {
    // `print(model.config)` puts the name of the class first. Blank lines keep the numbers in errors.
    let (before, json) = text.whole.split_at(text.whole.find('{').unwrap_or(0));
    let json = "\n".repeat(before.matches('\n').count()) + json.trim_end();
    let config = serde_json::from_str(&json).map(Config).map_err(|error| {
        if error.is_eof() {
            return text.error(msg!("the JSON ends too early. Give the whole config.json."));
        }
        text.error(msg!(
            "line {0} is not valid JSON: {1}. Give the whole config.json as it is.",
            error.line(),
            error.to_string().split(" at line").next().unwrap_or_default()
        ))
    })?;
    let (family, title) = config.family()?;
    let transformer = if family == "gpt2" { config.gpt2()? } else { config.llama(family)? };
    let mut model = transformer.model(msg!("a pasted {0}", title));
    let other_head = config.architecture().filter(|name| !generates(name));
    model.notes.extend(other_head.map(|name| {
        msg!("The config is for {0}, which is counted here as a language model.", quoted(name))
    }));
    Ok(model)
}

fn generates(architecture: &str) -> bool {
    architecture.ends_with("ForCausalLM") || architecture.ends_with("LMHeadModel")
}

fn unknown(what: Msg) -> Error {
    let remedy = msg!(
        "A config of the GPT-2, Llama, Mistral or Qwen2 family is read. For another model, give its number of parameters, such as 7B, or a list of its tensors' sizes."
    );
    Error::invalid("model", what.then(remedy))
}

impl Config {
    fn architecture(&self) -> Option<&str> {
        self.0.get("architectures")?.get(0)?.as_str()
    }

    fn family(&self) -> Result<(&'static str, &'static str)> {
        let class = |name: &str| {
            name.trim_end_matches("ForCausalLM").trim_end_matches("LMHeadModel").to_owned()
        };
        let given = self.0.get("model_type").and_then(Value::as_str).map(str::to_owned);
        let Some(name) = given.or(self.architecture().map(class)) else {
            return Err(unknown(msg!("the config has no model_type.")));
        };
        let known = FAMILIES.into_iter().find(|family| family.0.eq_ignore_ascii_case(name.trim()));
        known.ok_or_else(|| unknown(msg!("the architecture {0} is not known.", quoted(&name))))
    }

    /// The first of some names that has a value.
    fn field<'a>(&self, names: &[&'a str]) -> Option<(&'a str, &Value)> {
        names.iter().find_map(|&name| Some((name, self.0.get(name).filter(|own| !own.is_null())?)))
    }

    fn number(&self, names: &[&str], most: u64, usual: u64) -> Result<u64> {
        let Some((name, value)) = self.field(names) else { return Ok(usual) };
        let whole = value.as_f64().filter(|number| number.fract() == 0.0 && *number >= 1.0);
        match whole.map(|number| number as u64) {
            Some(number) if number <= most => Ok(number),
            Some(_) => {
                Err(Error::limit("model", msg!("the limit for {0} is {1}.", name, grouped(most))))
            }
            None => Err(Error::invalid(
                "model",
                msg!("{0} must be a whole number from 1, without quotes.", name),
            )),
        }
    }

    fn size(&self, names: &[&str], usual: u64) -> Result<u64> {
        self.number(names, LARGEST_SIZE, usual)
    }

    fn layers(&self, names: &[&str], usual: u64) -> Result<usize> {
        Ok(self.number(names, limits::LAYERS, usual)? as usize)
    }

    fn flag(&self, name: &str, usual: bool) -> Result<bool> {
        let given = self.field(&[name]).map_or(Some(usual), |(_, value)| value.as_bool());
        given.ok_or_else(|| Error::invalid("model", msg!("{0} must be true or false.", name)))
    }

    fn gpt2(&self) -> Result<Transformer> {
        if self.flag("add_cross_attention", false)? {
            return Err(unknown(msg!("cross-attention is not known.")));
        }
        let width = self.size(&["hidden_size", "n_embd"], 768)?;
        let positions = self.size(&["max_position_embeddings", "n_positions"], 1024)?;
        Ok(Transformer {
            family: Family::Gpt2 { positions },
            vocabulary: self.size(&["vocab_size"], 50_257)?,
            width,
            layers: self.layers(&["num_hidden_layers", "n_layer"], 12)?,
            heads: self.size(&["num_attention_heads", "n_head"], 12)?,
            inner: self.size(&["n_inner"], 4 * width)?,
            is_tied: self.flag("tie_word_embeddings", true)?,
        })
    }

    fn llama(&self, family: &str) -> Result<Transformer> {
        let (width, heads) =
            (self.size(&["hidden_size"], 4096)?, self.size(&["num_attention_heads"], 32)?);
        let (vocabulary, inner, key_value_heads, biases) = match family {
            "mistral" => (32_000, 14_336, 8, Biases::NONE),
            "qwen2" => (151_936, 22_016, 32, Biases::QWEN2),
            _ => {
                let (attention, mlp) =
                    (self.flag("attention_bias", false)?, self.flag("mlp_bias", false)?);
                (
                    32_000,
                    11_008,
                    heads,
                    Biases { query_key_value: attention, output: attention, mlp },
                )
            }
        };
        // A null stands for one to each head, whatever the family's default.
        const SHARED: &str = "num_key_value_heads";
        let key_value_heads = self
            .size(&[SHARED], if self.0.contains_key(SHARED) { heads } else { key_value_heads })?;
        let head_width = self.size(&["head_dim"], (width / heads).max(1))?;
        Ok(Transformer {
            family: Family::Llama { key_value_heads, head_width, biases },
            vocabulary: self.size(&["vocab_size"], vocabulary)?,
            width,
            layers: self.layers(&["num_hidden_layers"], 32)?,
            heads,
            inner: self.size(&["intermediate_size"], inner)?,
            is_tied: self.flag("tie_word_embeddings", false)?,
        })
    }
}
