// Included by path, since it is private and a test target of the library's own would compile it all again.
#[allow(dead_code)]
#[path = "../../src/proof/contributors.rs"]
mod private;

use private::Contributors;

#[test]
fn joining_spaced_sets_agrees_with_joining_their_members() {
    for ranks in 1..=12 {
        let spacings = (1..=ranks).flat_map(|stride| {
            (0..ranks).flat_map(move |first| (1..=ranks).map(move |count| (first, count, stride)))
        });
        let sets: Vec<_> = (spacings.filter(|(_, count, stride)| (count - 1) * stride < ranks))
            .map(|(first, count, stride)| Contributors::Spaced {
                first: first as u16,
                count: count as u16,
                stride: stride as u16,
            })
            .collect();
        let mask = |set: &Contributors| {
            (0..ranks).fold(0u64, |mask, rank| mask | u64::from(set.contains(rank, ranks)) << rank)
        };
        let masks: Vec<_> = sets.iter().map(mask).collect();
        for (one, &mine) in sets.iter().zip(&masks) {
            for (other, &theirs) in sets.iter().zip(&masks) {
                let expected = match mine & theirs {
                    0 => Ok((mine | theirs, one.len() + other.len())),
                    both => Err(both.trailing_zeros() as usize),
                };
                assert_eq!(one.join(other, ranks).map(|set| (mask(&set), set.len())), expected);
            }
        }
    }
}
