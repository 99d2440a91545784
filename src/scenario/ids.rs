use super::quantity::Read;
use crate::words::quoted;

/// Reads node ids and sorts them; the position of each is its rank.
///
/// Runs of digits compare as numbers, so `node9` comes before `node10`.
pub fn parse(text: &str) -> Read<Vec<String>> {
    let parts = text.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c));
    let mut ids: Vec<String> = parts.filter(|id| !id.is_empty()).map(str::to_owned).collect();
    let numbers: Option<Vec<i128>> = ids.iter().map(|id| id.parse().ok()).collect();
    match numbers {
        Some(mut numbers) => {
            numbers.sort_unstable();
            ids = numbers.iter().map(i128::to_string).collect();
        }
        None => ids.sort_by_cached_key(|id| natural_key(id)),
    }
    match ids.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => {
            Err(format!("{} is there twice. Give each node its own id.", quoted(&pair[0])))
        }
        None if ids.is_empty() => Err("there are none. List them like 12, 5, 40.".into()),
        None => Ok(ids),
    }
}

/// The id with each run of digits led by its length, then the id itself to settle `01` against `1`.
fn natural_key(id: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in id.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let zeros = run.iter().take_while(|&&byte| byte == b'0').count();
        if run[0].is_ascii_digit() {
            key.push(b'0');
            key.extend(((run.len() - zeros) as u32).to_be_bytes());
        }
        key.extend(&run[zeros..]);
    }
    key.push(0);
    key.extend(id.as_bytes());
    key
}
