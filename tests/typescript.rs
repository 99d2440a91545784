//! `www/core/types.ts` is generated from the Rust types. To rewrite it, run `npm run types`.
#![cfg(feature = "typescript")]

use allreduce_playground::*;
use std::collections::BTreeMap;
use ts_rs::{TS, TypeVisitor};

/// The declarations of some types and of all that they refer to.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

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
    declarations.visit::<Catalogue>();
    declarations.visit::<ErrorInfo>();
    declarations.visit::<cost::Cost>();
    declarations.visit::<cost::Curves>();
    declarations.visit::<execute::RunInfo>();
    declarations.visit::<execute::Verdict>();
    declarations.visit::<execute::Divide>();
    declarations.visit::<recording::Recording>();
    declarations.visit::<recording::Overview>();
    declarations.visit::<cost::Axis>();
    declarations.visit::<cost::NcclEstimate>();
    declarations.visit::<network::Ranking>();
    declarations.visit::<network::FlowTimes>();
    declarations.visit::<network::MapAxes>();
    declarations.visit::<network::Snapshot>();
    declarations.visit::<network::SimulationReport>();
    declarations.visit::<network::Timetable>();
    declarations.visit::<topology::Routing>();
    declarations.visit::<cost::Fit>();
    declarations.visit::<cluster::Diagnosis>();
    declarations.visit::<formats::Reading>();
    declarations.visit::<lab::Examination>();
    declarations.visit::<live::RankStatus>();
    declarations.visit::<proof::Proof>();
    declarations.visit::<rounding::Rounding>();
    declarations.visit::<topology::Drawing>();
    let keys: Vec<_> = scenario::KEYS.iter().map(|key| key.name).collect();
    let generated = format!(
        "// Generated from the Rust types by `npm run types`.\n\nexport const SCENARIO_KEYS = {keys:?} as const;\n\n{}",
        declarations.0.into_values().collect::<Vec<_>>().join("\n"),
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/www/core/types.ts");
    if std::env::var_os("WRITE_TYPES").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "Run `npm run types`.");
}
