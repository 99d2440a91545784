//! What the two wasm modules share: typed conversions, and the loop of a thread that hosts ranks.
//!
//! This crate exports nothing to JavaScript, so each module holds only what its own exports reach.

#[cfg(target_arch = "wasm32")]
mod allocator;
pub mod host;
pub mod js;
pub mod panics;
pub mod payload;
pub mod prepared;

use allreduce_playground::Scenario;
use js::Typed;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// What an export throws. An error of the core is thrown as its `ErrorInfo`.
pub struct Thrown(JsValue);

/// The result of an export.
pub type Result<T> = std::result::Result<T, Thrown>;

impl From<allreduce_playground::Error> for Thrown {
    #[inline(never)]
    fn from(error: allreduce_playground::Error) -> Self {
        serialise(&*error).map_or_else(|thrown| thrown, Self)
    }
}

impl From<serde_wasm_bindgen::Error> for Thrown {
    fn from(error: serde_wasm_bindgen::Error) -> Self {
        Self(error.into())
    }
}

impl From<postcard::Error> for Thrown {
    fn from(_: postcard::Error) -> Self {
        Self::damaged()
    }
}

impl Thrown {
    fn damaged() -> Self {
        Self("bytes were damaged between threads".into())
    }
}

impl From<JsValue> for Thrown {
    fn from(value: JsValue) -> Self {
        Self(value)
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

fn serialise(value: &impl Serialize) -> Result<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// A value of the core as plain data.
pub fn to_js<Js: Typed<Rust: Serialize>>(value: &Js::Rust) -> Result<Js> {
    Ok(serialise(value)?.unchecked_into())
}

/// Plain data as a value of the core.
pub fn from_js<Js: Typed<Rust: DeserializeOwned>>(value: Js) -> Result<Js::Rust> {
    Ok(serde_wasm_bindgen::from_value(value.into())?)
}

/// The variant of an enum that a string names.
pub fn one_of<Js: Typed<Rust: Serialize + Copy>>(name: Js, all: &[Js::Rust]) -> Result<Js::Rust> {
    let name: JsValue = name.into();
    let found = all.iter().find(|each| serialise(each).is_ok_and(|own| own == name));
    found.copied().ok_or_else(|| Thrown("an enum has no such variant".into()))
}

/// The one way from a JavaScript value to a scenario.
pub fn scenario(prepared: &js::Prepared) -> Result<Scenario> {
    Ok(prepared.read()?.scenario()?)
}

/// Calls a JavaScript function with the share that is done, and says whether to go on.
pub fn reporter(progress: &js::Progress) -> impl FnMut(f64) -> bool {
    |share| progress.call1(&JsValue::NULL, &share.into()).is_ok_and(|answer| answer.is_truthy())
}
