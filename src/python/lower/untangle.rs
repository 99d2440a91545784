//! Splits the steps that cannot have a place on the step clock, since they wait for an answer to their own sends.

use super::steps::Step;

/// Makes a step of its own of the sends of each such step, and gives the messages of the steps that were split.
pub fn untangle(ranks: &mut [Vec<Step>], messages: usize) -> Vec<usize> {
    let mut waiting: Vec<Vec<Step>> =
        ranks.iter_mut().map(|own| own.drain(..).rev().collect()).collect();
    // The rank whose next step sends each message, and whether the message is sent already.
    let (mut senders, mut is_sent) = (vec![None; messages], vec![false; messages]);
    let mut split = Vec::new();
    while waiting.iter().any(|own| !own.is_empty()) {
        let heads =
            || waiting.iter().enumerate().filter_map(|(rank, own)| Some((rank, own.last()?)));
        for (rank, step) in heads() {
            step.sends.iter().for_each(|send| senders[send.0] = Some(rank));
        }
        let awaited = |step| {
            Step::received(step)
                .filter(|&message| !is_sent[message])
                .map(|message| senders[message])
        };
        let mut can_go: Vec<_> = waiting
            .iter()
            .map(|own| own.last().is_some_and(|step| awaited(step).all(|sender| sender.is_some())))
            .collect();
        // Those that wait for a later step of another rank, while someone waits for them.
        let causes: Vec<_> = heads()
            .flat_map(|(_, step)| awaited(step).flatten())
            .filter(|&rank| !can_go[rank])
            .collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (rank, step) in heads() {
                if can_go[rank] && awaited(step).flatten().any(|sender| !can_go[sender]) {
                    (can_go[rank], has_changed) = (false, true);
                }
            }
        }
        let is_tangled = !can_go.contains(&true);
        for (rank, own) in waiting.iter_mut().enumerate() {
            let step = match own.last_mut() {
                Some(step) if is_tangled && causes.contains(&rank) => {
                    split.extend(step.sends.iter().map(|send| send.0).chain(step.received()));
                    Some(Step {
                        phase: step.phase.take(),
                        sends: std::mem::take(&mut step.sends),
                        writes: Vec::new(),
                    })
                }
                // Only a forged trace can be tangled without a cause.
                _ if can_go[rank] || is_tangled && causes.is_empty() => own.pop(),
                _ => None,
            };
            step.iter().flat_map(|step| &step.sends).for_each(|send| is_sent[send.0] = true);
            ranks[rank].extend(step);
        }
    }
    split
}
