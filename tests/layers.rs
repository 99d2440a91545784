//! The crate's modules import one way.
#![cfg(not(target_arch = "wasm32"))]

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up, as in `docs/architecture.md`. A module imports only from those before it.
const LAYERS: &str = "base data schedule topology gpu algorithms execute proof cost network synthesis live \
                      recording pattern formats scenario api rounding lab python cluster training";

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn layer(module: &str) -> Option<usize> {
    LAYERS.split_whitespace().position(|name| name == module)
}

/// The paths in a file, `depth` modules below the root, that lead to a higher layer or through the root.
fn forbidden(module: &str, depth: usize, source: &str) -> Vec<String> {
    let own = layer(module).unwrap_or_else(|| panic!("{module} is in no layer"));
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    // An exported macro names what it uses from outside the crate.
    let code = code.collect::<Vec<_>>().join("\n").replace("$crate::", "");
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let first_word = |rest: &str| {
        rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect::<String>()
    };
    let targets = code.split("crate::").skip(1).map(first_word);
    targets.filter(|target| layer(target).is_none_or(|layer| layer > own)).collect()
}

#[test]
fn no_module_imports_from_a_layer_above_its_own() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for path in files(&src).iter().filter(|path| path.extension().is_some_and(|end| end == "rs")) {
        let file = path.strip_prefix(&src).unwrap().with_extension("");
        let parts: Vec<_> =
            file.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect();
        if parts != ["lib"] {
            let targets = forbidden(parts[0], parts.len(), &fs::read_to_string(path).unwrap());
            upward.extend(
                targets.iter().map(|target| format!("{} uses crate::{target}", file.display())),
            );
        }
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    assert_eq!(forbidden("cost", 2, "use crate::schedule::Step; use super::Axis;"), [""; 0]);
    assert_eq!(forbidden("cost", 2, "use crate::scenario::Scenario;"), ["scenario"]);
    assert_eq!(forbidden("cost", 2, "super::super::api::run(scenario)"), ["api"]);
    assert_eq!(forbidden("cost", 1, "use super::network;"), ["network"]);
    assert_eq!(
        forbidden("cost", 2, "use crate::Scenario; use crate::{api, base};"),
        ["Scenario", ""]
    );
}
