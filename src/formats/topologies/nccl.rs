//! The topology XML of NCCL and RCCL: one machine's CPUs, PCI devices, and links between GPUs.

use super::builder::{GraphBuilder, UNSPECIFIED};
use super::{Machine, Outline};
use crate::base::error::Result;
use crate::formats::text::{Text, Warnings};
use crate::topology::Graph;
use roxmltree::{Document, Node};

const MAX_GPUS: usize = 1024;

fn has_class(node: Node, attribute: &str, class: &str) -> bool {
    node.attribute(attribute).is_some_and(|own| own.to_ascii_lowercase().starts_with(class))
}

fn is_gpu(node: &Node) -> bool {
    node.has_tag_name("pci") && (has_class(*node, "class", "0x03") || inner(*node).is_some())
}

fn inner<'a, 'input>(device: Node<'a, 'input>) -> Option<Node<'a, 'input>> {
    device.children().find(|child| child.has_tag_name("gpu"))
}

fn number(node: Node, attribute: &str) -> Option<f64> {
    node.attribute(attribute)?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
        .filter(|number| (0.0..1e9).contains(number))
}

/// A PCIe link's payload rate, from its transfers per second, its lanes and its generation's line code.
fn pcie_rate(device: Node) -> Option<f64> {
    let (transfers, lanes) = (number(device, "link_speed")?, number(device, "link_width")?);
    let code = if transfers < 8.0 {
        0.8
    } else if transfers < 64.0 {
        128.0 / 130.0
    } else {
        242.0 / 256.0
    };
    Some(transfers * 1e9 * code * lanes / 8.0).filter(|&rate| rate > 0.0)
}

pub fn read(text: &Text, document: &Document, warnings: &mut Warnings) -> Result<(Graph, Outline)> {
    let all =
        |name: &'static str| document.descendants().filter(move |node| node.has_tag_name(name));
    let mut gpus: Vec<Node> = document.descendants().filter(is_gpu).collect();
    if gpus.len() > MAX_GPUS {
        return Err(text.past_limit(msg!("the limit for one machine is {0} GPUs.", MAX_GPUS)));
    }
    gpus.sort_by_key(|&gpu| {
        inner(gpu)
            .and_then(|gpu| number(gpu, "rank").or(number(gpu, "dev")))
            .map_or(u64::MAX, |rank| rank as u64)
    });
    let of_class = |class| all("pci").filter(|&node| has_class(node, "class", class)).count();
    let nets =
        Some(all("net").count()).filter(|&nets| nets > 0).unwrap_or_else(|| of_class("0x02"));
    let mut outline = Outline::new(
        "nccl-xml",
        [
            ("cpus", all("cpu").count()),
            ("gpus", gpus.len()),
            ("nics", nets),
            ("pci bridges", of_class("0x0604")),
        ],
    );
    let mut builder = GraphBuilder::default();
    for gpu in 0..gpus.len() {
        builder.vertex(&format!("GPU{gpu}"), true);
    }
    add_gpu_links(&gpus, &mut builder, &mut outline, warnings);
    if builder.cables.is_empty() && gpus.len() > 1 {
        warnings.add(msg!("The file lists no NVLink or XGMI between GPUs, so only PCIe is modelled, though the machine may have them."));
    }
    if !builder.is_connected() {
        add_pcie(&gpus, &mut builder, warnings);
    }
    let speeds: Vec<f64> =
        all("net").filter_map(|net| number(net, "speed")).filter(|&speed| speed > 0.0).collect();
    let fastest = speeds.iter().copied().reduce(f64::max);
    let cards =
        fastest.map_or(nets, |fastest| speeds.iter().filter(|&&speed| speed == fastest).count());
    outline.machine = Some(Machine {
        gpus: gpus.len(),
        cards,
        card_rate: fastest.map(|megabits| megabits * 1e6 / 8.0),
        gpu_rate: builder.least_rate().filter(|_| all("gpu").next().is_some()),
    });
    Ok((builder.finish(text, true)?, outline))
}

fn add_gpu_links(
    gpus: &[Node],
    builder: &mut GraphBuilder,
    outline: &mut Outline,
    warnings: &mut Warnings,
) {
    let buses: std::collections::BTreeMap<String, usize> = gpus
        .iter()
        .enumerate()
        .filter_map(|(gpu, node)| Some((node.attribute("busid")?.to_ascii_lowercase(), gpu)))
        .collect();
    for (gpu, details) in
        gpus.iter().enumerate().filter_map(|(gpu, &device)| Some((gpu, inner(device)?)))
    {
        let mut to_switch = 0.0;
        for link in details
            .children()
            .filter(|link| link.has_tag_name("nvlink") || link.has_tag_name("xgmi"))
        {
            let (tag, count) =
                (link.tag_name().name(), number(link, "count").unwrap_or(1.0).max(1.0));
            let each = match number(details, "sm").filter(|_| tag == "nvlink") {
                Some(..70.0) => 20.0,
                Some(100.0..) => 50.0,
                _ => 25.0,
            };
            let target =
                link.attribute("target").and_then(|bus| buses.get(&bus.to_ascii_lowercase()));
            let kind = match target {
                Some(&other) if other == gpu => {
                    warnings.add(msg!("Links from a GPU to itself say nothing of its neighbours, and were left out."));
                    "self"
                }
                Some(&other) => {
                    builder.join(gpu, other, count * each * 1e9, UNSPECIFIED);
                    "gpu"
                }
                None if has_class(link, "tclass", "0x068000") => {
                    to_switch += count * each * 1e9;
                    "switch"
                }
                None => {
                    warnings.add(msg!("Links to devices that are not in the file were left out."));
                    "elsewhere"
                }
            };
            if ["gpu", "switch"].contains(&kind) {
                warnings.add(msg!(
                    "The file gives no speed for {0}, so each was assumed to be {1} GB/s each way.",
                    tag,
                    each
                ));
            }
            outline.count(format!("{tag} to {kind} x{count}"));
        }
        if to_switch > 0.0 {
            let switch = builder.vertex("nvswitch", false);
            builder.join(gpu, switch, to_switch, UNSPECIFIED);
        }
    }
}

/// The bridges and CPUs at which the GPUs' paths to the root diverge. A chain between two has its slowest link's rate.
fn add_pcie(gpus: &[Node], builder: &mut GraphBuilder, warnings: &mut Warnings) {
    let mut under = std::collections::BTreeMap::<u32, usize>::new();
    gpus.iter()
        .flat_map(Node::ancestors)
        .for_each(|node| *under.entry(node.id().get()).or_default() += 1);
    let mut numbers = std::collections::BTreeMap::new();
    for (gpu, device) in gpus.iter().enumerate() {
        let (mut below, mut served, mut rate) = (gpu, 1, pcie_rate(*device));
        for node in device.ancestors().skip(1).filter(Node::is_element) {
            let serves = under[&node.id().get()];
            if serves > served {
                let kind = match node.tag_name().name() {
                    "pci" => "pcie",
                    "cpu" => "cpu",
                    _ => "system",
                };
                let next = numbers.keys().filter(|(other, _)| *other == kind).count();
                let above = builder.vertex(
                    &format!("{kind}{}", numbers.entry((kind, node.id().get())).or_insert(next)),
                    false,
                );
                if rate.is_none() {
                    warnings.add(msg!("Links without a speed in the file, such as those between CPUs, have the scenario's bandwidth."));
                }
                builder.join(below, above, rate.unwrap_or(UNSPECIFIED), UNSPECIFIED);
                (below, served, rate) = (above, serves, None);
            }
            rate = rate.into_iter().chain(pcie_rate(node)).reduce(f64::min);
        }
    }
}
