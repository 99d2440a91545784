//! The NVLinks or XGMI links of one machine, counted.

use super::builder::{GraphBuilder, UNSPECIFIED};
use crate::gpu::Inside;
use crate::topology::circles;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct GpuLinks {
    /// Each GPU's device number.
    pub devices: Vec<usize>,
    /// The links between two GPUs, the lower first.
    pub direct: BTreeMap<(usize, usize), usize>,
    /// A GPU's switch, and its links to that.
    pub switched: BTreeMap<usize, (usize, usize)>,
}

impl GpuLinks {
    pub fn among(devices: Vec<usize>) -> Self {
        Self { devices, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.direct.is_empty() && self.switched.is_empty()
    }

    pub fn join(&mut self, one: usize, other: usize, links: usize) {
        self.direct.insert((one.min(other), one.max(other)), links);
    }

    /// Adds their cables to a network whose first vertices are the GPUs.
    pub fn lay(&self, builder: &mut GraphBuilder, link_rate: f64) {
        for (&(one, other), &links) in &self.direct {
            builder.join(one, other, links as f64 * link_rate, UNSPECIFIED);
        }
        for (&gpu, &(group, links)) in &self.switched {
            let name = if group == 0 { "nvswitch".into() } else { format!("nvswitch{group}") };
            let switch = builder.vertex(&name, false);
            builder.join(gpu, switch, links as f64 * link_rate, UNSPECIFIED);
        }
    }

    /// A lone GPU without links says nothing of that.
    pub fn inside(&self) -> Option<Inside> {
        let all: Vec<usize> = (0..self.devices.len()).collect();
        match self.on_one_switch(&all) {
            Some(_) => Some(Inside::Nvswitch),
            None if all.len() < 2 => None,
            None if is_connected(&self.mesh()) => Some(Inside::Nvlink),
            None => Some(Inside::Pcie),
        }
    }

    pub fn ring_links(&self, devices: &[usize]) -> Option<usize> {
        let is_known =
            !devices.is_empty() && devices.iter().all(|device| self.devices.contains(device));
        let gpus: Vec<usize> = (0..self.devices.len())
            .filter(|&gpu| !is_known || devices.contains(&self.devices[gpu]))
            .collect();
        self.on_one_switch(&gpus).or_else(|| {
            let mesh = circles::part(&self.mesh(), &gpus);
            // Where the links close no ring, one still runs by relaying through a GPU.
            (gpus.len() > 1 && is_connected(&mesh))
                .then(|| ((circles::fullest(&mesh).1 + 1e-6) as usize).max(1))
        })
    }

    /// The fewest links of any of these GPUs to the switch that they all share.
    fn on_one_switch(&self, gpus: &[usize]) -> Option<usize> {
        let (group, _) = self.switched.get(gpus.first()?)?;
        let links = |gpu| self.switched.get(gpu).filter(|own| own.0 == *group).map(|own| own.1);
        gpus.iter().map(links).min()?
    }

    /// The direct links, each with a rate of 1.
    fn mesh(&self) -> circles::Mesh {
        let mut mesh = vec![Vec::new(); self.devices.len()];
        for (&(one, other), &links) in &self.direct {
            mesh[one].push((other, links as f64));
            mesh[other].push((one, links as f64));
        }
        mesh
    }
}

fn is_connected(mesh: &circles::Mesh) -> bool {
    circles::islands(mesh).len() == 1
}
