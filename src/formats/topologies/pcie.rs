//! The PCIe links of an NCCL topology, and what they let through between its cards and its GPUs.

use crate::base::msg::Msg;
use roxmltree::Node;
use std::collections::BTreeMap;

/// The links that are tried as the one to blame.
const MOST_SUSPECTS: usize = 512;

/// What all the cards of a machine carry together where PCIe is slower than their wires.
#[derive(Clone, Debug)]
pub struct PcieLimit {
    /// Bytes per second, one way.
    pub rate: f64,
    /// The slot or uplink, such as "mlx5_0's PCIe 4.0 x8 slot".
    pub place: Msg,
}

/// The first word of an attribute, as a number.
pub fn number(node: Node, attribute: &str) -> Option<f64> {
    let word = node.attribute(attribute)?.split_whitespace().next()?;
    word.parse().ok().filter(|number| (0.0..1e9).contains(number))
}

/// The link from a device to the bridge above it.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Billions a second on a lane.
    transfers: f64,
    lanes: f64,
}

impl Slot {
    /// A GPU with a C2C link to its CPU, as on Grace, sends no data through its slot.
    pub fn of(device: Node) -> Option<Self> {
        let has_c2c = |gpu: Node| gpu.children().any(|link| link.has_tag_name("c2c"));
        let (transfers, lanes) = (number(device, "link_speed")?, number(device, "link_width")?);
        (transfers * lanes > 0.0 && !device.children().any(has_c2c))
            .then_some(Self { transfers, lanes })
    }

    /// Its payload rate, after its generation's line code.
    pub fn rate(self) -> f64 {
        let code = match self.transfers {
            ..8.0 => 0.8,
            ..64.0 => 128.0 / 130.0,
            _ => 242.0 / 256.0,
        };
        self.transfers * 1e9 * code * self.lanes / 8.0
    }

    fn title(self) -> String {
        let slower = [2.5, 5.0, 8.0, 16.0, 32.0, 64.0].iter().filter(|&&own| own < self.transfers);
        format!("PCIe {}.0 x{}", slower.count() + 1, self.lanes)
    }
}

/// In the order in which they are blamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Card,
    Bridge,
    Gpu,
}

#[derive(Clone, Debug)]
struct Device {
    parent: Option<usize>,
    slot: Option<Slot>,
    role: Role,
    /// The ports in it that are used.
    ports: usize,
    /// The first card or GPU at or under it.
    name: String,
}

/// The cards, the GPUs and all that is above them, each after its parent.
#[derive(Clone, Debug, Default)]
pub struct PcieTree(Vec<Device>);

impl PcieTree {
    /// From the element and the name of each port that is used, and the element of each GPU.
    pub fn new(ports: &[(Node, String)], gpus: &[Node]) -> Self {
        let (mut tree, mut known) = (Self::default(), BTreeMap::new());
        for (port, name) in ports {
            let device = port.ancestors().find(|node| node.has_tag_name("pci")).unwrap_or(*port);
            let at = tree.add(device, name, &mut known);
            (tree.0[at].role, tree.0[at].ports) = (Role::Card, tree.0[at].ports + 1);
        }
        for (index, &gpu) in gpus.iter().enumerate() {
            let at = tree.add(gpu, &format!("GPU{index}"), &mut known);
            tree.0[at].role = Role::Gpu;
        }
        tree
    }

    fn add(&mut self, node: Node, name: &str, known: &mut BTreeMap<u32, usize>) -> usize {
        if let Some(&at) = known.get(&node.id().get()) {
            return at;
        }
        let parent = node.parent_element().map(|parent| self.add(parent, name, known));
        let (slot, name) = (Slot::of(node), name.into());
        self.0.push(Device { parent, slot, role: Role::Bridge, ports: 0, name });
        known.insert(node.id().get(), self.0.len() - 1);
        self.0.len() - 1
    }

    /// The most that flows from the cards to the GPUs, perhaps with one link a little narrower.
    /// In a tree it is best to pair cards with GPUs as low as possible.
    fn flow(&self, card_rate: f64, narrowed: Option<usize>) -> f64 {
        let (mut total, mut from_below) = (0.0, vec![(0.0, 0.0); self.0.len()]);
        for (at, device) in self.0.iter().enumerate().rev() {
            let offered = from_below[at].0 + device.ports as f64 * card_rate;
            let wanted = if device.role == Role::Gpu { f64::INFINITY } else { from_below[at].1 };
            let paired = offered.min(wanted);
            let share = if narrowed == Some(at) { 0.999 } else { 1.0 };
            let width = device.slot.map_or(f64::INFINITY, |slot| slot.rate() * share);
            if let Some(parent) = device.parent {
                from_below[parent].0 += (offered - paired).min(width);
                from_below[parent].1 += (wanted - paired).min(width);
            }
            total += paired;
        }
        total
    }

    pub fn limit(&self, card_rate: f64) -> Option<PcieLimit> {
        let card_rate = card_rate.min(1e15);
        let wires = self.0.iter().map(|device| device.ports).sum::<usize>() as f64 * card_rate;
        let rate = Some(self.flow(card_rate, None)).filter(|&rate| rate < wires * (1.0 - 1e-9))?;
        let mut narrow: Vec<(&Device, Slot)> = (self.0.iter().enumerate())
            .filter_map(|(at, device)| Some((at, device, device.slot?)))
            .take(MOST_SUSPECTS)
            .filter(|&(at, ..)| self.flow(card_rate, Some(at)) < rate * (1.0 - 1e-9))
            .map(|(_, device, slot)| (device, slot))
            .collect();
        narrow.sort_by_key(|(device, slot)| (device.role, slot.rate() as u64));
        let &(device, slot) = narrow.first()?;
        let (name, title) = (&*device.name, slot.title());
        let is_alike =
            |(other, own): &&(&Device, Slot)| other.role == device.role && own.title() == title;
        let place = match (device.role, narrow.iter().filter(is_alike).count()) {
            (Role::Bridge, 1) => msg!("the {0} uplink of the switch above {1}", title, name),
            (Role::Bridge, count) => msg!("the {0} uplinks of {1} PCIe switches", title, count),
            (_, 1) => msg!("{0}'s {1} slot", name, title),
            (Role::Card, count) => msg!("the {0} slots of {1} cards", title, count),
            (Role::Gpu, count) => msg!("the {0} slots of {1} GPUs", title, count),
        };
        Some(PcieLimit { rate, place })
    }
}
