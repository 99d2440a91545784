//! The catalogue's GPU for a name in a log, or for a machine's file.

use super::facts::{Known, Source};
use crate::formats::Machine;

/// A word of a device's name, and the key `gpu` for it.
const LISTED: [(&str, &str); 11] = [
    ("V100", "v100"),
    ("A100", "a100"),
    ("H100", "h100"),
    ("H200", "h200"),
    ("GH200", "gh200"),
    ("B200", "b200"),
    ("GB200", "gb200"),
    ("MI300X", "mi300x"),
    ("T4", "t4"),
    ("L40S", "l40s"),
    ("4090", "rtx4090"),
];

/// The words of other devices, and the GPU whose links are most like theirs.
const ALIKE: [(&[&str], &str); 9] = [
    (&["P100", "V100S"], "v100"),
    (&["A800"], "a100"),
    (&["H800", "H20"], "h100"),
    (&["B100", "B300"], "b200"),
    (&["GB300"], "gb200"),
    (&["MI325X", "MI350X", "MI355X"], "mi300x"),
    (&["K80", "M60", "P4", "P40", "1080", "2080", "TITAN"], "t4"),
    (&["A10", "A10G", "A30", "A40", "L4", "L20", "L40", "A4000", "A5000", "A6000", "6000"], "l40s"),
    (&["GEFORCE", "RTX"], "rtx4090"),
];

/// The key `gpu` for a name such as `NVIDIA A100-SXM4-80GB`. One that is only alike counts as a guess.
pub fn of_name(device: &str) -> Option<Known<String>> {
    let upper = device.to_ascii_uppercase();
    let words: Vec<&str> = upper.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let listed = LISTED.iter().find(|(word, _)| words.contains(word));
    let alike = || ALIKE.iter().find(|(any, _)| any.iter().any(|word| words.contains(word)));
    let (name, source) = match listed {
        Some((_, name)) => (name, Source::Log),
        None => (&alike()?.1, Source::Guessed),
    };
    let is_card = words.contains(&"PCIE") || words.contains(&"NVL");
    let value = if is_card { format!("{name}:inside=pcie") } else { (*name).to_owned() };
    Some(Known { value, source })
}

/// The key `gpu` for a machine's file. Only `busbw` tells NVLink 5 from NVLink 4 in nvidia-smi's matrix.
pub fn of_machine(machine: &Machine, busbw: f64) -> Option<Known<String>> {
    let (name, source) = match (machine.sm, machine.ring_links(&[])) {
        _ if machine.gcn.as_deref().is_some_and(|gcn| gcn.starts_with("gfx94")) => {
            ("mi300x", Source::File)
        }
        _ if machine.gcn.is_some() => ("mi300x", Source::Guessed),
        (Some(70), _) | (None, Some(6)) => ("v100", Source::File),
        (Some(80), _) | (None, Some(12)) => ("a100", Source::File),
        (Some(100..=110), _) => ("b200", Source::File),
        (None, Some(18)) if busbw > 550e9 => ("b200", Source::File),
        (Some(90), _) | (None, Some(18)) => ("h100", Source::File),
        (Some(..80), _) => ("t4", Source::Guessed),
        _ if machine.inside.is_some() => ("l40s", Source::Guessed),
        _ => return None,
    };
    Some(Known { value: name.into(), source })
}
