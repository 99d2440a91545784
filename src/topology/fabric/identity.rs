use super::Fabric;
use crate::topology::AchievedLinks;

/// All that a fabric is made from. Fabrics with the same one have the same routes, rates and delays.
#[derive(PartialEq)]
pub struct Identity(String, Vec<u64>);

impl Fabric {
    /// What tells it from others, unless its topology is from a file.
    pub fn identity(&self) -> Option<Identity> {
        // No field is left unnamed, so that a new one cannot be forgotten.
        let Self {
            topology: _,
            seats,
            slow,
            cut,
            achieved,
            recipe,
            kinds,
            per_node,
            speed,
            routing,
            seed,
            slowed: _,
            severed: _,
            graph,
        } = self;
        let (recipe, mut words) = (recipe.clone()?, vec![speed.0.to_bits(), speed.1.to_bits()]);
        let settings =
            [*routing as usize, *seed as usize, per_node.unwrap_or(0), graph.is_some().into()];
        for numbers in [&settings, &[seats.len(), kinds.len(), slow.len(), cut.len()], &seats[..]] {
            words.extend(numbers.iter().map(|&number| number as u64));
        }
        kinds.iter().for_each(|&(_, count)| words.push(count as u64));
        slow.iter()
            .for_each(|(link, factor)| words.extend_from_slice(&[link.key(), factor.to_bits()]));
        cut.iter().for_each(|link| words.push(link.key()));
        achieved
            .iter()
            .flat_map(AchievedLinks::figures)
            .for_each(|figure| words.push(figure.to_bits()));
        Some(Identity(recipe, words))
    }
}
