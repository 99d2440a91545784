//! The JavaScript types that exports take and return, each tied to its Rust type.

pub use crate::prepared::Prepared;
use allreduce_playground::*;
use js_sys::Function;
use wasm_bindgen::prelude::*;

/// A JavaScript value that holds the plain data of a Rust type.
pub trait Typed: JsCast + Into<JsValue> {
    /// That type.
    type Rust;
}

macro_rules! typed {
    ($name:ident, $typescript:literal, $rust:ty) => {
        #[wasm_bindgen]
        extern "C" {
            /// Plain data, with a type that TypeScript knows.
            #[wasm_bindgen(typescript_type = $typescript)]
            #[derive(Clone)]
            pub type $name;
        }

        impl Typed for $name {
            type Rust = $rust;
        }
    };
}

macro_rules! generated_types {
    ($($name:ident($typescript:literal) = $rust:ty;)*) => {
        $(typed!($name, $typescript, $rust);)*

        #[wasm_bindgen(typescript_custom_section)]
        const IMPORTS: &str = concat!(
            "import type { ", $($typescript, ", ",)* "} from \"../www/core/types.js\";"
        );
    };
}

include!("generated_types.rs");

// Users give these, and may leave keys out.
typed!(FlowCase, "object", network::Case);
typed!(SomeMeasurements, "Partial<Measurements>", formats::Measurements);

#[wasm_bindgen]
extern "C" {
    /// Hears the share of a task that is done, and says whether to go on.
    #[wasm_bindgen(extends = Function, typescript_type = "(share: number) => boolean")]
    pub type Progress;

    /// See [`python::Tracer`].
    #[wasm_bindgen(extends = Function, typescript_type = "(request: string) => string | undefined")]
    pub type Tracer;

    /// Blocks the thread for some seconds.
    #[wasm_bindgen(extends = Function, typescript_type = "((seconds: number) => void)")]
    pub type Stall;

    /// Hears of a panic, just before the module traps.
    #[wasm_bindgen(extends = Function, typescript_type = "(place: string, cause: string) => void")]
    pub type PanicListener;
}
