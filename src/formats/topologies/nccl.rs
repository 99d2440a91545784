//! The topology XML of NCCL and RCCL: one machine's CPUs, PCI devices, and links between GPUs.

use super::builder::{GraphBuilder, UNSPECIFIED};
use super::gpu_links::GpuLinks;
use super::machine::nearest_cards;
use super::pcie::{PcieTree, Slot, number};
use super::{Context, Machine, Outline};
use crate::base::error::Result;
use crate::formats::text::{Text, Warnings};
use crate::topology::Graph;
use roxmltree::{Document, Node};

const MAX_DEVICES: usize = 1024;

fn has_class(node: Node, attribute: &str, class: &str) -> bool {
    node.attribute(attribute).is_some_and(|own| own.to_ascii_lowercase().starts_with(class))
}

fn is_gpu(node: &Node) -> bool {
    node.has_tag_name("pci") && (has_class(*node, "class", "0x03") || inner(*node).is_some())
}

fn inner<'a, 'input>(device: Node<'a, 'input>) -> Option<Node<'a, 'input>> {
    device.children().find(|child| child.has_tag_name("gpu"))
}

fn pcie_rate(device: Node) -> Option<f64> {
    Slot::of(device).map(Slot::rate)
}

/// An AMD GPU's architecture. Older dumps give only a number, with 910 for gfx90a.
fn gcn(gpu: Node) -> Option<String> {
    let name = gpu.attribute("gcn")?.split(':').next()?.trim().to_ascii_lowercase();
    match name.trim_start_matches("gfx") {
        "" | "0" => None,
        "910" => Some("gfx90a".into()),
        model => Some(format!("gfx{model:.8}")),
    }
}

/// The one-way line rate of one link of a generation.
fn link_rate(sm: Option<u32>, gcn: Option<&str>) -> Option<f64> {
    Some(match (gcn, sm) {
        (Some("gfx90a"), _) => 50e9,
        (Some(gcn), _) if gcn.starts_with("gfx94") => 64e9,
        (Some(gcn), _) if gcn.starts_with("gfx95") => 76.8e9,
        (Some("gfx906" | "gfx908"), _) => 25e9,
        (Some(_), _) | (None, None) => return None,
        (None, Some(..70)) => 20e9,
        (None, Some(86)) => 14.0625e9,
        (None, Some(100..)) => 50e9,
        (None, Some(_)) => 25e9,
    })
}

pub fn read(
    text: &Text,
    document: &Document,
    context: &Context,
    warnings: &mut Warnings,
) -> Result<(Graph, Outline)> {
    let all =
        |name: &'static str| document.descendants().filter(move |node| node.has_tag_name(name));
    let mut gpus: Vec<Node> = document.descendants().filter(is_gpu).collect();
    if gpus.len() > MAX_DEVICES {
        return Err(text.past_limit(msg!("the limit for one machine is {0} GPUs.", MAX_DEVICES)));
    }
    if gpus.is_empty() && all("pci").any(|device| !device.has_attribute("class")) {
        return Err(text.error(msg!(
            "this is a hint for NCCL_TOPO_FILE without device classes, so it does not say which devices are GPUs. Run with NCCL_TOPO_DUMP_FILE=topo.xml, and use the file that NCCL writes."
        )));
    }
    gpus.sort_by_key(|&gpu| {
        inner(gpu)
            .and_then(|gpu| number(gpu, "rank").or(number(gpu, "dev")))
            .map_or(u64::MAX, |rank| rank as u64)
    });
    let of_class = |class| all("pci").filter(|&node| has_class(node, "class", class)).count();
    let mut nets: Vec<Node> = all("net").collect();
    if nets.is_empty() {
        nets.extend(all("pci").filter(|&node| has_class(node, "class", "0x02")));
    }
    if nets.len() > MAX_DEVICES {
        return Err(text.past_limit(msg!("the limit for one machine is {0} NICs.", MAX_DEVICES)));
    }
    let mut outline = Outline::new(
        "nccl-xml",
        [
            ("cpus", all("cpu").count()),
            ("gpus", gpus.len()),
            ("nics", nets.len()),
            ("pci bridges", of_class("0x0604")),
        ],
    );
    let mut builder = GraphBuilder::default();
    for gpu in 0..gpus.len() {
        builder.vertex(&format!("GPU{gpu}"), true);
    }
    let links = gpu_links(&gpus, &mut outline, warnings);
    let details = gpus.iter().find_map(|&gpu| inner(gpu));
    let (gcn, has_xgmi) = (details.and_then(gcn), all("xgmi").next().is_some());
    // RCCL writes the number of compute units there.
    let sm = details.and_then(|gpu| number(gpu, "sm")).filter(|_| gcn.is_none() && !has_xgmi);
    let sm = sm.map(|sm| sm as u32);
    let link_rate = link_rate(sm, gcn.as_deref()).filter(|_| !links.is_empty());
    let each = link_rate.unwrap_or(context.link_rate());
    links.lay(&mut builder, each);
    if !links.is_empty() {
        warnings.add(msg!(
            "The file gives no speed for {0}, so each was assumed to be {1} GB/s each way.",
            if has_xgmi { "xgmi" } else { "nvlink" },
            (each / 1e8).round() / 10.0
        ));
    } else if gpus.len() > 1 {
        warnings.add(msg!("The file lists no NVLink or XGMI between GPUs, so only PCIe is modelled, though the machine may have them."));
    }
    if !builder.is_connected() {
        add_pcie(&gpus, &mut builder, warnings);
    }
    let speed = |net: Node| number(net, "speed").filter(|&speed| speed > 0.0);
    let fastest = nets.iter().filter_map(|&net| speed(net)).reduce(f64::max);
    nets.retain(|&net| speed(net) == fastest);
    let ports = data_ports(&nets, &gpus);
    outline.machine = Some(Machine {
        gpus: gpus.len(),
        cards: ports.len(),
        card_rate: fastest.map(|megabits| megabits * 1e6 / 8.0),
        gpu_rate: builder.least_rate().filter(|_| details.is_some()),
        inside: links.inside().filter(|_| details.is_some()),
        sm,
        gcn,
        link_rate,
        gpu_pcie_rate: gpus.iter().filter_map(|&gpu| pcie_rate(gpu)).reduce(f64::min),
        links,
        pcie: PcieTree::new(&ports, &gpus),
    });
    Ok((builder.finish(text, true)?, outline))
}

/// The ports that are nearest to the GPUs, with their names.
fn data_ports<'a, 'input>(
    nets: &[Node<'a, 'input>],
    gpus: &[Node],
) -> Vec<(Node<'a, 'input>, String)> {
    let distance = |gpu: &Node, net: &Node| {
        let holds_it = |above: &Node| above.range().contains(&net.range().start);
        match gpu.ancestors().find(holds_it).map(|shared| shared.tag_name().name()) {
            Some("pci") => 0,
            Some("cpu") => 1,
            _ => 2,
        }
    };
    let distances: Vec<Vec<usize>> =
        gpus.iter().map(|gpu| nets.iter().map(|net| distance(gpu, net)).collect()).collect();
    let named = |at: usize| match nets[at].attribute("name").filter(|name| !name.is_empty()) {
        Some(name) => (nets[at], format!("{name:.48}")),
        None => (nets[at], format!("NIC{at}")),
    };
    nearest_cards(&distances).into_iter().map(named).collect()
}

fn gpu_links(gpus: &[Node], outline: &mut Outline, warnings: &mut Warnings) -> GpuLinks {
    let device = |(gpu, &node): (usize, &Node)| {
        inner(node).and_then(|details| number(details, "dev")).map_or(gpu, |dev| dev as usize)
    };
    let mut links = GpuLinks::among(gpus.iter().enumerate().map(device).collect());
    let buses: std::collections::BTreeMap<String, usize> = gpus
        .iter()
        .enumerate()
        .filter_map(|(gpu, node)| Some((node.attribute("busid")?.to_ascii_lowercase(), gpu)))
        .collect();
    for (gpu, details) in
        gpus.iter().enumerate().filter_map(|(gpu, &device)| Some((gpu, inner(device)?)))
    {
        for link in details
            .children()
            .filter(|link| link.has_tag_name("nvlink") || link.has_tag_name("xgmi"))
        {
            let count = number(link, "count").unwrap_or(1.0).clamp(1.0, 1024.0) as usize;
            let target =
                link.attribute("target").and_then(|bus| buses.get(&bus.to_ascii_lowercase()));
            let kind = match target {
                Some(&other) if other == gpu => {
                    warnings.add(msg!("Links from a GPU to itself say nothing of its neighbours, and were left out."));
                    "self"
                }
                Some(&other) => {
                    links.join(gpu, other, count);
                    "gpu"
                }
                None if has_class(link, "tclass", "0x068000") => {
                    links.switched.entry(gpu).or_default().1 += count;
                    "switch"
                }
                None => {
                    warnings.add(msg!("Links to devices that are not in the file were left out."));
                    "elsewhere"
                }
            };
            outline.count(format!("{} to {kind} x{count}", link.tag_name().name()));
        }
    }
    links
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
