use super::Scenario;
use super::quantity::Read;
use crate::words::quoted;

impl Scenario {
    /// A participant as a message names it after the word "rank": `2`, `2 (id 40)` or `4 (helper 0)`.
    pub(crate) fn label(&self, participant: usize) -> String {
        match (participant.checked_sub(self.ranks), &self.ids) {
            (Some(helper), _) => format!("{participant} (helper {helper})"),
            (None, Some(ids)) => {
                format!("{participant} (id {})", quoted(&ids[participant]).trim_matches('"'))
            }
            (None, None) => participant.to_string(),
        }
    }

    /// A message in which each `rank 2` is followed by its id, if there are ids.
    pub(crate) fn with_ids(&self, message: &str) -> String {
        let mut parts = message.split("rank ");
        let first = parts.next().unwrap_or("").to_owned();
        parts.fold(first, |before, part| {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
            match part[..part.len() - rest.len()].parse() {
                Ok(rank) if self.ids.is_some() => {
                    format!("{before}rank {}{rest}", self.label(rank))
                }
                _ => format!("{before}rank {part}"),
            }
        })
    }
}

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
    sorted.sort_unstable();
    let ids: Vec<String> = sorted.into_iter().map(|(_, id)| id).collect();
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
