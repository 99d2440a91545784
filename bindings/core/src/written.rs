//! The exports that take keys apart and put them together for the page's controls.

use allreduce_bindings::{Result, from_js, js, to_js};
use allreduce_playground::scenario::{self, Choice, KeySummary};
use allreduce_playground::topology::LinkName;
use wasm_bindgen::prelude::*;

/// See [`KeySummary::of`].
#[wasm_bindgen]
pub fn summarise(fields: js::Fields) -> Result<js::KeySummary> {
    to_js(&KeySummary::of(&from_js(fields)?))
}

/// See [`scenario::impaired`]. Nothing is added if `key` is empty.
#[wasm_bindgen]
pub fn impaired(fields: js::Fields, subject: &str, key: &str, amount: &str) -> Result<js::Changes> {
    to_js(&scenario::impaired(&from_js(fields)?, subject, Some((key, amount))))
}

/// See [`Choice::read`].
#[wasm_bindgen(js_name = readChoice)]
pub fn read_choice(text: &str, first_option: &str) -> Result<js::Choice> {
    to_js(&Choice::read(text, first_option))
}

/// See [`Choice::write`].
#[wasm_bindgen(js_name = writeChoice)]
pub fn write_choice(name: &str, options: js::Fields) -> Result<String> {
    Ok(Choice::write(name, &from_js(options)?))
}

/// See [`LinkName::read`].
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(text: &str) -> Result<Option<js::LinkName>> {
    LinkName::read(text).as_ref().map(to_js).transpose()
}
