use crate::base::compact;
use crate::base::units::Read;
use crate::base::words::quoted;

/// Reads node ids and sorts them; the position of each is its rank.
///
/// Runs of digits compare as numbers, so `node9` comes before `node10`.
pub fn parse(text: &str) -> Read<Vec<String>> {
    let parts = text.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c));
    let parts = parts.filter(|id| !id.is_empty());
    let are_numbers = parts.clone().all(|id| id.parse::<i128>().is_ok());
    let keyed = |id: &str| match id.parse::<i128>() {
        Ok(number) if are_numbers => {
            ((number ^ i128::MIN).to_be_bytes().to_vec(), number.to_string())
        }
        _ => (natural_key(id), id.to_owned()),
    };
    let mut sorted: Vec<_> = parts.map(keyed).collect();
    compact::sort(&mut sorted);
    let ids: Vec<String> = sorted.into_iter().map(|(_, id)| id).collect();
    match ids.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(msg!("{0} is there twice. Give each node its own id.", quoted(&pair[0]))),
        None if ids.is_empty() => Err(msg!("there are none. List them like 12, 5, 40.")),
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
