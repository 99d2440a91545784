//! The matrix of `nvidia-smi topo -m`.

use super::builder::{GraphBuilder, UNSPECIFIED};
use super::gpu_links::GpuLinks;
use super::machine::nearest_cards;
use super::{Context, Machine, Outline};
use crate::base::error::Result;
use crate::base::words::quoted;
use crate::formats::text::{Text, Warnings};
use crate::topology::Graph;

/// No GPU has more, so a matrix that adds up to more shows one shared group of ports on a switch.
const MAX_NVLINKS: usize = 18;
const MAX_DEVICES: usize = 256;
/// The classes of PCIe paths from the nearest, each with what the devices then share.
const CLASSES: [(&str, &str); 6] = [
    ("PIX", "pcie"),
    ("PXB", "bridge"),
    ("PHB", "host"),
    ("NODE", "numa"),
    ("SYS", "system"),
    ("SOC", "system"),
];

fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| c.is_whitespace() || "|;,\"*".contains(c))
        .filter(|word| !word.is_empty())
        .collect()
}

fn is_gpu(name: &str) -> bool {
    gpu_number(name).is_some()
}

fn gpu_number(name: &str) -> Option<usize> {
    name.strip_prefix("GPU")?.parse::<u16>().ok().map(usize::from)
}

fn nvlinks(cell: &str) -> Option<usize> {
    cell.strip_prefix("NV")?.parse().ok().filter(|links| (1..=1024).contains(links))
}

/// The devices, and the class of each pair.
pub type Matrix<'a> = (Vec<&'a str>, Vec<Vec<&'a str>>);

pub fn read(
    text: &Text,
    context: &Context,
    warnings: &mut Warnings,
) -> Option<Result<(Graph, Outline)>> {
    let found = find(text, warnings)?;
    Some(found.and_then(|(devices, matrix)| build(text, &devices, &matrix, context, warnings)))
}

pub fn find<'a>(text: &'a Text, warnings: &mut Warnings) -> Option<Result<Matrix<'a>>> {
    let is_header = |cells: &[&str]| {
        cells.iter().position(|cell| is_gpu(cell)).filter(|&at| {
            at <= 4
                && cells.get(at + 1).is_some_and(|next| {
                    is_gpu(next) || ["CPU", "NIC0"].contains(next) || next.contains('_')
                })
        })
    };
    let mut lines = text
        .lines()
        .filter(|(_, line)| line.contains(char::is_alphanumeric))
        .skip_while(|(_, line)| !line.contains("GPU") || is_header(&words(line)).is_none());
    let (number, header) = lines.next()?;
    let header = words(header);
    let devices: Vec<&str> = header[is_header(&header)?..]
        .iter()
        .copied()
        .take_while(|name| !["CPU", "NUMA", "GPU"].contains(name))
        .collect();
    if devices.len() > MAX_DEVICES {
        return Some(Err(
            text.past_limit(msg!("the limit for a matrix is {0} devices.", MAX_DEVICES))
        ));
    }
    let mut rows: Vec<Option<(usize, Vec<&str>)>> = vec![None; devices.len()];
    for (number, line) in lines.take(4 * MAX_DEVICES) {
        let cells = words(line);
        let start = cells
            .iter()
            .take(5)
            .position(|cell| devices.contains(cell))
            .filter(|&at| cells[at..].contains(&"X"));
        if let Some((start, device)) =
            start.and_then(|at| Some((at, devices.iter().position(|device| *device == cells[at])?)))
        {
            if rows[device].is_some() {
                warnings.add(msg!("There is more than one matrix. Only the first was read."));
            }
            rows[device].get_or_insert((number, cells[start + 1..].to_vec()));
        }
    }
    rows.iter().any(Option::is_some).then(|| {
        let matrix = checked(text, number, &devices, &rows)?;
        Ok((devices, matrix))
    })
}

/// The class of each pair. A card's row may be missing, since the GPUs' rows say all that matters.
fn checked<'a>(
    text: &Text,
    header: usize,
    devices: &[&str],
    rows: &[Option<(usize, Vec<&'a str>)>],
) -> Result<Vec<Vec<&'a str>>> {
    let mut matrix = vec![vec!["SYS"; devices.len()]; devices.len()];
    for (one, row) in rows.iter().enumerate() {
        let Some((number, cells)) = row else {
            match is_gpu(devices[one]) {
                true => {
                    return Err(text.error_at(
                        header,
                        msg!("the header has {0}, but its row is missing.", devices[one]),
                    ));
                }
                false => continue,
            }
        };
        for other in 0..devices.len() {
            let cell = *cells.get(other).ok_or_else(|| {
                text.error_at(
                    *number,
                    msg!("the row is cut short. Paste the matrix without wrapping its lines."),
                )
            })?;
            if ["OK", "NS", "CNS", "GNS", "TNS", "U", "DR"].contains(&cell) {
                return Err(text.error_at(*number, msg!("this is a peer-to-peer status matrix, not one of link classes. Use nvidia-smi topo -m.")));
            }
            let is_known = if one == other {
                cell == "X"
            } else {
                nvlinks(cell).is_some() || CLASSES.iter().any(|class| class.0 == cell)
            };
            if !is_known {
                return Err(text.error_at(
                    *number,
                    msg!(
                        "{0} under {1} is not a link class such as NV2, PIX or SYS.",
                        quoted(cell),
                        quoted(devices[other])
                    ),
                ));
            }
            if other < one && rows[other].is_some() && matrix[other][one] != cell {
                return Err(text.error_at(
                    *number,
                    msg!(
                        "it has {0} for {1}, but that device's own row has {2}.",
                        cell,
                        quoted(devices[other]),
                        matrix[other][one]
                    ),
                ));
            }
            (matrix[one][other], matrix[other][one]) = (cell, cell);
        }
    }
    Ok(matrix)
}

fn build(
    text: &Text,
    devices: &[&str],
    matrix: &[Vec<&str>],
    context: &Context,
    warnings: &mut Warnings,
) -> Result<(Graph, Outline)> {
    let (gpus, cards): (Vec<usize>, Vec<usize>) =
        (0..devices.len()).partition(|&device| is_gpu(devices[device]));
    let mut outline =
        Outline::new("nvidia-smi-topo", [("gpus", gpus.len()), ("nics", cards.len())]);
    let mut builder = GraphBuilder::default();
    for &gpu in &gpus {
        builder.vertex(devices[gpu], true);
        cards
            .iter()
            .for_each(|&card| outline.count(format!("{} pairs with a nic", matrix[gpu][card])));
        gpus.iter()
            .filter(|&&other| other < gpu)
            .for_each(|&other| outline.count(format!("{} pairs", matrix[gpu][other])));
    }
    if builder.names.len() < gpus.len() {
        return Err(text.error(msg!("its header names a GPU twice.")));
    }
    let class = |one: usize, other: usize| matrix[gpus[one]][gpus[other]];
    let links = gpu_links(gpus.iter().filter_map(|&gpu| gpu_number(devices[gpu])).collect(), class);
    links.lay(&mut builder, context.link_rate());
    if !links.is_empty() && context.known_link_rate().is_none() {
        warnings.add(msg!("The matrix gives no speeds. Unless a log or the key gpu names the GPU, an NVLink is assumed to be 25 GB/s each way; Pascal's have 20 and Blackwell's 50."));
    }
    if !builder.is_connected() {
        warnings.add(msg!(
            "The matrix gives no PCIe speeds, so each PCIe link has the scenario's bandwidth."
        ));
        add_pcie(&mut builder, gpus.len(), class);
    }
    outline.machine = Some(Machine {
        gpus: gpus.len(),
        cards: data_cards(matrix, &gpus, &cards, warnings),
        gpu_rate: builder.least_rate(),
        inside: links.inside(),
        links,
        ..Machine::default()
    });
    Ok((builder.finish(text, true)?, outline))
}

fn gpu_links<'a>(devices: Vec<usize>, class: impl Fn(usize, usize) -> &'a str) -> GpuLinks {
    let (gpus, mut links) = (devices.len(), GpuLinks::among(devices));
    for one in 0..gpus {
        let linked: Vec<(usize, usize)> =
            (0..gpus).filter_map(|other| Some((other, nvlinks(class(one, other))?))).collect();
        let total: usize = linked.iter().map(|link| link.1).sum();
        match linked[..] {
            [(first, count), _, ..]
                if total > MAX_NVLINKS && linked.iter().all(|link| link.1 == count) =>
            {
                links.switched.insert(one, (first.min(one), count));
            }
            _ => linked.iter().for_each(|&(other, count)| links.join(one, other, count)),
        }
    }
    links
}

/// The number of cards that NCCL would use. The matrix lists every port, cabled or not.
fn data_cards(
    matrix: &[Vec<&str>],
    gpus: &[usize],
    cards: &[usize],
    warnings: &mut Warnings,
) -> usize {
    let distance = |gpu: usize, card: usize| {
        CLASSES.iter().position(|class| class.0 == matrix[gpu][card]).unwrap_or(0)
    };
    let distances: Vec<Vec<usize>> =
        gpus.iter().map(|&gpu| cards.iter().map(|&card| distance(gpu, card)).collect()).collect();
    let near: Vec<usize> = nearest_cards(&distances).into_iter().map(|at| cards[at]).collect();
    if near.len() < cards.len() {
        warnings.add(msg!(
            "Of its {0} NICs, only the {1} nearest to the GPUs were counted. The others are probably for storage or management.",
            cards.len(),
            near.len()
        ));
    }
    // Two cards on a GPU's own switch are PIX to each other too, but seldom outnumber the GPUs.
    let is_second_port = |at: usize| {
        let is_by_a_gpu = gpus.iter().any(|&gpu| ["PIX", "PXB"].contains(&matrix[gpu][near[at]]));
        let twins = near[..at].iter().filter(|&&other| matrix[other][near[at]] == "PIX");
        twins.count() % 2 == 1 && (!is_by_a_gpu || near.len() > gpus.len())
    };
    let count = (0..near.len()).filter(|&at| !is_second_port(at)).count();
    if count < near.len() {
        warnings.add(msg!(
            "NICs that are PIX to each other were counted as two ports of one card, which leaves {0}.",
            plural!(count, "{0} card", "{0} cards")
        ));
    }
    count
}

/// Joins the GPUs under ever farther bridges. An NVLink hides its pair's PCIe class, so that pair goes by its neighbours'.
fn add_pcie<'a>(builder: &mut GraphBuilder, gpus: usize, class: impl Fn(usize, usize) -> &'a str) {
    let mut tops: Vec<usize> = (0..gpus).collect();
    for (level, (name, shared)) in CLASSES.into_iter().enumerate() {
        let (mut made, first_new) = (0, builder.names.len());
        let is_last = level == CLASSES.len() - 2;
        for (one, other) in (0..gpus).flat_map(|one| (0..one).map(move |other| (other, one))) {
            let ends = [tops[one], tops[other]];
            if ends[0] == ends[1] || !(class(one, other) == name || is_last) {
                continue;
            }
            let bridge = ends.into_iter().find(|&top| top >= first_new).unwrap_or_else(|| {
                made += 1;
                builder.vertex(&format!("{shared}{}", made - 1), false)
            });
            ends.iter().for_each(|&top| builder.join(top, bridge, UNSPECIFIED, UNSPECIFIED));
            tops.iter_mut().filter(|top| ends.contains(top)).for_each(|top| *top = bridge);
        }
    }
}
