//! `www/core/types.ts` and `catalogue.ts` are generated from the core. To rewrite them, run `npm run types`.
#![cfg(feature = "typescript")]

use allreduce_playground::*;
use std::collections::BTreeMap;
use ts_rs::{TS, TypeVisitor};

/// The declarations of some types and of all that they refer to.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl Declarations {
    /// Declares a type under the name that the wasm exports give it.
    fn add<T: TS + 'static>(&mut self, in_rust: &str, name: &str) {
        assert_eq!(in_rust, name);
        self.visit::<T>();
        T::visit_generics(self);
        if T::output_path().is_some() && T::name() == T::ident() {
            assert_eq!(T::name(), name);
        } else {
            let alias = format!("export type {name} = {};\n", T::name());
            self.0.insert(name.into(), alias.replace("bigint", "number"));
        }
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.0.contains_key(&T::ident()) {
            // Every 64-bit number here is below 2^53 and crosses as a plain number.
            let declaration = T::decl().replace("bigint", "number");
            self.0.insert(
                T::ident(),
                format!("{}export {declaration}\n", T::docs().unwrap_or_default()),
            );
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_front_ends_types_are_those_of_the_core() {
    let mut declarations = Declarations::default();
    macro_rules! generated_types {
        ($($name:ident($typescript:literal) = $rust:ty;)*) => {{
            $(declarations.add::<$rust>(stringify!($name), $typescript);)*
        }};
    }
    include!("../bindings/shared/src/generated_types.rs");
    // No export names these, but the front end does.
    declarations.visit::<execute::Divide>();
    declarations.visit::<gpu::Transport>();
    declarations.visit::<live::RankStatus>();
    declarations.visit::<topology::Routing>();
    let keys: Vec<_> = scenario::KEYS.iter().map(|key| key.name).collect();
    let numbers = [
        ("DEFAULT_BYTES", scenario::DEFAULT_BYTES as usize),
        ("FILE_BYTES", limits::FILE_BYTES),
        ("OPERATIONS", limits::OPERATIONS),
        ("PATTERN_RANKS", limits::PATTERN_RANKS),
        ("SYNTHESIZED_RANKS", limits::SYNTHESIZED_RANKS),
        ("TRACED_RANKS", limits::TRACED_RANKS),
        ("WORKERS", limits::WORKERS),
    ]
    .map(|(name, value)| format!("export const {name} = {value};\n\n"))
    .concat();
    let generated = format!(
        "// Generated from the Rust types by `npm run types`.\n\n{numbers}export const SCENARIO_KEYS = {keys:?} as const;\n\nexport const IMPAIRMENT_KEYS = {:?} as const;\n\nexport const TRAINING_KEYS = {:?} as const;\n\n{}",
        scenario::IMPAIRMENT_KEYS,
        scenario::TRAINING_KEYS,
        declarations.0.into_values().collect::<Vec<_>>().join("\n"),
    );
    assert_is_written("types.ts", &generated);
}

#[test]
fn the_front_ends_catalogue_is_that_of_the_core() {
    let json =
        serde_json::to_string(&api::catalogue()).unwrap().replace("{\"name\":", "\n{\"name\":");
    let generated = format!(
        "// Generated from the core by `npm run types`. Unlike the wasm's own, it has the descriptions.\n\nimport type {{ Catalogue }} from \"./types.js\";\n\nexport const CATALOGUE: Catalogue = {json};\n"
    );
    assert_is_written("catalogue.ts", &generated);
}

fn assert_is_written(file: &str, generated: &str) {
    let path = format!("{}/www/core/{file}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("WRITE_TYPES").is_some() {
        std::fs::write(&path, generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "Run `npm run types`.");
}
