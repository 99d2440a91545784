use super::Topology;
use crate::base::error::{Error, Result};
use crate::base::math::hash;

/// Which endpoint each rank sits on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Rank r sits on endpoint r.
    Linear,
    /// The same endpoints in an order that the seed gives.
    Shuffled,
    /// Each rank's endpoint. They are distinct.
    Listed(Vec<usize>),
}

impl Placement {
    /// The endpoint of each rank.
    pub fn endpoints(
        &self,
        ranks: usize,
        seed: u32,
        topology: &dyn Topology,
    ) -> Result<Vec<usize>> {
        let (mut endpoints, count) = (Vec::from_iter(0..ranks), topology.endpoints());
        match self {
            Self::Linear => {}
            Self::Shuffled => (1..ranks).for_each(|rank| {
                endpoints.swap(rank, hash(seed, rank as u32, 0) as usize % (rank + 1));
            }),
            Self::Listed(listed) if listed.len() != ranks => {
                let why = msg!(
                    "it lists {0} endpoints for {1} ranks. Give one for each rank.",
                    listed.len(),
                    ranks
                );
                return Err(Error::conflict("placement", why));
            }
            Self::Listed(listed) => endpoints.clone_from(listed),
        }
        match endpoints.iter().find(|&&endpoint| endpoint >= count) {
            None => Ok(endpoints),
            Some(endpoint) => Err(Error::conflict(
                "placement",
                msg!(
                    "there is no endpoint {0}: the topology has {1}, from 0. Use those, or give the topology a larger size.",
                    endpoint,
                    count
                ),
            )),
        }
    }
}
