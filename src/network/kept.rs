//! What is kept from one simulation for the next on the same network, as a chart or a slider asks for many.
//!
//! It only saves work. No result depends on what was simulated before.

use super::fluid::Fluid;
use super::routes::Routes;
use crate::topology::Identity;
use std::cell::RefCell;

/// A scenario's own network, the plain switch that it is compared with, and one with helpers.
const MOST_NETWORKS: usize = 3;
/// The most hops and links of all that is kept: about 30 MiB.
const MOST_SIZE: usize = 700_000;

/// What is known of a network.
#[derive(Default)]
pub struct Kept {
    pub identity: Option<Identity>,
    pub routes: Routes,
    pub fluid: Fluid,
}

thread_local! {
    /// The latest is first.
    static NETWORKS: RefCell<Vec<Kept>> = const { RefCell::new(Vec::new()) };
}

impl Kept {
    /// Takes what is known of a network, if anything.
    pub fn take(identity: &Identity) -> Option<Self> {
        NETWORKS.with_borrow_mut(|networks| {
            let at = networks.iter().position(|kept| kept.identity.as_ref() == Some(identity));
            if at.is_none() {
                // The new one may be as large, and would have to fit beside them.
                networks.retain(|kept| kept.size() < MOST_SIZE / 4);
            }
            Some(networks.remove(at?))
        })
    }

    pub fn keep(self) {
        if self.identity.is_none() || self.size() > MOST_SIZE {
            return;
        }
        NETWORKS.with_borrow_mut(|networks| {
            networks.insert(0, Self { fluid: self.fluid.emptied(), ..self });
            while networks.len() > MOST_NETWORKS
                || networks.iter().map(Self::size).sum::<usize>() > MOST_SIZE
            {
                networks.pop();
            }
        });
    }

    fn size(&self) -> usize {
        self.fluid.hops.len() + 8 * self.fluid.pipes.len()
    }
}
