//! A scenario whose files have been read, as `www/core/prepared.ts` holds it.

use crate::{Result, Thrown, from_js, js, one_of, serialise};
use allreduce_playground::scenario::{self, Attachments, Defaults, Pairs};
use js_sys::Uint8Array;
use serde::Serialize;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const IMPORT: &str = r#"import type { Prepared } from "../www/core/prepared.js";"#;

#[wasm_bindgen]
extern "C" {
    /// A scenario's keys, and its attachments as bytes.
    #[wasm_bindgen(typescript_type = "Prepared")]
    #[derive(Clone)]
    pub type Prepared;

    #[wasm_bindgen(method, getter)]
    fn fields(this: &Prepared) -> js::Fields;

    #[wasm_bindgen(method, getter)]
    fn attachments(this: &Prepared) -> Option<Uint8Array>;

    #[wasm_bindgen(method, getter)]
    fn defaults(this: &Prepared) -> Option<js::Defaults>;
}

#[derive(Serialize)]
struct Parts<'a> {
    fields: &'a Pairs,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    attachments: JsValue,
    digest: &'a str,
    defaults: Defaults,
}

/// Reads what [`Attachments::to_bytes`] wrote.
pub fn attachments_in(bytes: &Uint8Array) -> Result<Attachments> {
    Attachments::from_bytes(&bytes.to_vec()).ok_or_else(Thrown::damaged)
}

impl Prepared {
    /// The core's value for JavaScript.
    pub fn new(
        scenario::Prepared { pairs, attachments, defaults }: &scenario::Prepared,
    ) -> Result<Self> {
        let bytes = attachments.to_bytes();
        let digest = &BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes).to_string();
        let attachments = Uint8Array::from(&*bytes).into();
        Ok(serialise(&Parts { fields: pairs, attachments, digest, defaults: *defaults })?
            .unchecked_into())
    }

    /// Its keys.
    pub fn pairs(&self) -> Result<Pairs> {
        from_js(self.fields())
    }

    /// The same attachments with other keys, for a thread that caches nothing.
    pub fn with_pairs(&self, fields: &Pairs) -> Result<Self> {
        let attachments = self.attachments().map_or(JsValue::UNDEFINED, Into::into);
        Ok(serialise(&Parts { fields, attachments, digest: "", defaults: self.own_defaults()? })?
            .unchecked_into())
    }

    /// It as the core's value.
    pub fn read(&self) -> Result<scenario::Prepared> {
        let attachments = self.attachments().as_ref().map(attachments_in).transpose()?;
        Ok(scenario::Prepared {
            pairs: self.pairs()?,
            attachments: attachments.unwrap_or_default(),
            defaults: self.own_defaults()?,
        })
    }

    fn own_defaults(&self) -> Result<Defaults> {
        let all = &[Defaults::Api, Defaults::Page, Defaults::Stage];
        self.defaults().map_or(Ok(Defaults::Api), |name| one_of(name, all))
    }
}
