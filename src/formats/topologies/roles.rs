//! Which names in a list of links are switches, and which are hosts.

use super::builder::GraphBuilder;
use crate::base::msg::Msg;
use crate::base::words::quoted;

/// Words that only switches are called.
const SWITCHES: [&str; 2] = ["sw", "ibsw"];
/// Words for a switch's place in a network, which hosts are sometimes called too.
const TIERS: [&str; 8] = ["leaf", "spine", "core", "tor", "agg", "router", "root", "hub"];
const MAX_NAMED: usize = 8;

fn has_word(name: &str, is_wanted: fn(&str) -> bool) -> bool {
    name.to_ascii_lowercase().split(|c: char| !c.is_ascii_alphabetic()).any(is_wanted)
}

fn says_switch(name: &str) -> bool {
    has_word(name, |word| SWITCHES.contains(&word) || word.ends_with("switch"))
}

fn says_tier(name: &str) -> bool {
    has_word(name, |word| TIERS.contains(&word))
}

pub fn is_switch(name: &str) -> bool {
    says_switch(name) || says_tier(name)
}

/// A vertex with one link forwards nothing, so its name may mislead. A numbered one on a plain switch
/// becomes a host. Gives a sentence for those that do, and one for those that do not.
pub fn classify_dead_ends(builder: &mut GraphBuilder) -> Vec<Msg> {
    let mut neighbours = vec![Vec::new(); builder.names.len()];
    for &(one, other) in builder.cables.keys() {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    let (mut hosts, mut switches) = (Vec::new(), Vec::new());
    for (vertex, name) in builder.names.iter().enumerate() {
        let [neighbour] = neighbours[vertex][..] else { continue };
        if says_tier(name) && !says_switch(name) && neighbours[neighbour].len() > 1 {
            let is_host = name.contains(|c: char| c.is_ascii_digit())
                && !name.to_ascii_lowercase().contains("spine")
                && says_switch(&builder.names[neighbour])
                && !says_tier(&builder.names[neighbour]);
            builder.is_endpoint[vertex] = is_host;
            (if is_host { &mut hosts } else { &mut switches }).push(quoted(name));
        }
    }
    let doubt = |(mut names, taken): (Vec<String>, Msg)| {
        let more = if names.len() > MAX_NAMED {
            Msg::empty().then(msg!("and more"))
        } else {
            Msg::empty()
        };
        names.truncate(MAX_NAMED);
        let names = Some(names.join(", ")).filter(|names| !names.is_empty())?;
        Some(msg!(
            "Some names look like a switch's but have only one link: {0}{1}. They were treated as {2}",
            names,
            more,
            taken
        ))
    };
    [
        (hosts, msg!("hosts. Put switch in the name of any that is not.")),
        (switches, msg!("switches, which hold no rank. Rename any that is a host.")),
    ]
    .into_iter()
    .filter_map(doubt)
    .collect()
}
