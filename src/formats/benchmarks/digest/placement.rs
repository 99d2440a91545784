//! Each rank's host in a few words: `0-3*8` is eight ranks on each of the hosts 0 to 3.

use crate::base::limits;

pub fn write(host_of_rank: &[usize]) -> Vec<String> {
    let blocks =
        Vec::from_iter(host_of_rank.chunk_by(usize::eq).map(|block| (block[0], block.len())));
    let stretches =
        blocks.chunk_by(|one, next| one.0.checked_add(1) == Some(next.0) && one.1 == next.1);
    let word = |stretch: &[(usize, usize)]| match *stretch {
        [(first, each), .., (last, _)] => format!("{first}-{last}*{each}"),
        _ => format!("{}*{}", stretch[0].0, stretch[0].1),
    };
    stretches.map(word).collect()
}

pub fn read(words: &str) -> Option<Vec<usize>> {
    let number = |text: &str| text.parse().ok().filter(|&number| number <= limits::RANKS);
    let mut host_of_rank = Vec::new();
    for word in words.split_whitespace() {
        let (hosts, each) = word.split_once('*')?;
        let (first, last) = hosts.split_once('-').unwrap_or((hosts, hosts));
        let each = number(each).filter(|&each| each > 0)?;
        for host in number(first)?..=number(last)? {
            if host_of_rank.len() + each > limits::RANKS {
                return None;
            }
            host_of_rank.extend(std::iter::repeat_n(host, each));
        }
    }
    Some(host_of_rank)
}
