//! What points to which fault: the table's own shape, NCCL's lines in the log, and the level of the plateau.

use super::causes::CauseKind;
use super::job::Job;
use super::rows::{Row, largest, peak};
use crate::base::msg::Msg;
use crate::base::words::{nominal, percent, rate, short, size};
use crate::gpu::{Inside, Machine, Transport};

pub type Evidence = (CauseKind, Msg);

/// Below this size, changes of protocol bend a healthy curve too.
const STEADY_BYTES: f64 = (4 << 20) as f64;

/// Sockets level off at 2 to 6 GB/s, whatever the cards.
const FASTEST_SOCKETS: f64 = 8e9;

/// Copies through host memory are no faster.
const FASTEST_SHARED_MEMORY: f64 = 60e9;

fn says(line: &str) -> Msg {
    msg!("The log says “{0}”.", line.trim_end_matches('.'))
}

/// The faults that the table shows by itself, on any machine.
pub fn in_table(job: &Job, rows: &[Row]) -> Vec<Evidence> {
    let wrong = Some(job.series.wrong_rows).filter(|&rows| rows > 0).map(|rows| {
        let rows = plural!(rows, "{0} row", "{0} rows");
        (CauseKind::WrongResults, msg!("The benchmark reports wrong elements in {0}.", rows))
    });
    let lines = job.series.breakdown().into_iter().map(says).collect::<Vec<_>>();
    let failure = (!lines.is_empty()).then(|| (CauseKind::Failure, Msg::joined(lines, " ")));
    [wrong, failure, collapse(job, rows), in_place(rows)].into_iter().flatten().collect()
}

/// A fall from the peak that no larger size recovers from. A CPU's caches alone can halve MPI's rate.
fn collapse(job: &Job, rows: &[Row]) -> Option<Evidence> {
    let (best, fall) = (peak(rows), if job.is_mpi() { 5.0 } else { 2.0 });
    let fallen = &rows[rows.iter().rposition(|row| row.busbw * fall > best.busbw)? + 1..];
    let (last, level) = (fallen.last()?, peak(fallen).busbw);
    let is_lasting = fallen.len() > 1 || level * 2.0 * fall < best.busbw;
    (is_lasting && last.bytes > STEADY_BYTES).then(|| {
        let evidence = msg!(
            "Busbw falls from {0} at {1} to about {2} from {3} on. On a healthy machine it only rises.",
            rate(best.busbw),
            size(best.bytes as u64),
            rate(level),
            size(fallen[0].bytes as u64)
        );
        (CauseKind::Collapse, evidence)
    })
}

fn in_place(rows: &[Row]) -> Option<Evidence> {
    let top = largest(rows);
    let (best, own) =
        (peak(top), top.iter().filter_map(|row| row.in_place_busbw).reduce(f64::max)?);
    (own * 2.0 < best.busbw && best.bytes >= STEADY_BYTES).then(|| {
        let times = best.busbw / own;
        let evidence = msg!(
            "In place it reaches {0}, {1} times less than the {2} out of place.",
            rate(own),
            short(if times >= 10.0 { times.round() } else { (times * 10.0).round() / 10.0 }),
            rate(best.busbw)
        );
        (CauseKind::InPlace, evidence)
    })
}

/// GeForce cards have no GPUDirect RDMA to turn on.
fn has_gpudirect(machine: &Machine) -> bool {
    !machine.is_staged() && machine.gpu.name != "rtx4090"
}

/// The faults that NCCL's own lines and the machine's file show.
pub fn in_lines(job: &Job, machine: Option<&Machine>) -> Vec<Evidence> {
    let (clues, mut found) = (&job.clues, Vec::new());
    let set_to =
        |name, is_bad: fn(&str) -> bool| clues.setting(name).filter(|own| is_bad(own.value));
    let is_networked = job.is_networked(machine);
    let has_rdma = is_networked && job.fabric.value != Transport::Tcp;
    if let Some(used) =
        clues.network.as_ref().filter(|used| has_rdma && used.value == Transport::Tcp)
    {
        let fabric = job.fabric.value.title();
        let traffic =
            msg!("The log says “{0}”: traffic goes over TCP sockets, not {1}.", used.line, fabric);
        let why = clues
            .why_not_rdma
            .iter()
            .map(|line| msg!("It also says “{0}”.", line.trim_end_matches('.')));
        found.push((CauseKind::Sockets, Msg::joined([traffic].into_iter().chain(why), " ")));
    }
    if machine.is_some_and(|machine| machine.inside != Inside::Pcie && machine.per_node > 1) {
        let setting = set_to("NCCL_P2P_DISABLE", |value| value != "0")
            .or(set_to("NCCL_P2P_LEVEL", |value| {
                value == "0" || value.eq_ignore_ascii_case("loc")
            }));
        let through = clues.shared_memory.iter().map(|line| {
            msg!("The log says “{0}”: the GPUs exchange data through the host's memory.", line)
        });
        let lines: Vec<_> = through.chain(setting.map(|own| says(&own.line))).collect();
        found.extend((!lines.is_empty()).then(|| (CauseKind::P2pOff, Msg::joined(lines, " "))));
    }
    let can_be_direct = has_rdma && machine.is_none_or(has_gpudirect);
    if let Some(own) = clues.gpudirect.as_ref().filter(|own| can_be_direct && !own.value) {
        let evidence = msg!("The log says “{0}”, and no channel has GDRDMA.", own.line);
        found.push((CauseKind::NoGpudirect, evidence));
    }
    if let (Some(listed), Some(cards)) = (&clues.cards_listed, job.cards)
        && is_networked
        && listed.value < cards.value
    {
        let evidence = msg!(
            "The log lists {0} of the {1} NICs: “{2}”.",
            listed.value,
            cards.value,
            listed.line
        );
        found.push((CauseKind::FewerCards, evidence));
    }
    if let Some((listed, machine)) = clues.cards_listed.as_ref().zip(machine)
        && is_networked
        && job.cards_in_use.is_some()
    {
        let evidence = msg!(
            "NCCL uses {0}, where such nodes usually have {1}: “{2}”.",
            plural!(listed.value, "{0} NIC", "{0} NICs"),
            machine.cards_per_host(),
            listed.line
        );
        found.push((CauseKind::FewerCards, evidence));
    }
    found.extend(job.missing_links.clone().map(|evidence| (CauseKind::DegradedLink, evidence)));
    if let (Some(host), Some(each)) = (job.given.host(), job.card_rate)
        && let Some(limit) = host.card_limit(each.value).filter(|_| is_networked)
    {
        let evidence =
            msg!("In the topology, {0} holds the NICs to {1}.", limit.place, nominal(limit.rate));
        found.push((CauseKind::Pcie, evidence));
    }
    let limits = set_to("NCCL_PROTO", |value| value.eq_ignore_ascii_case("ll"))
        .or(set_to("NCCL_MAX_NCHANNELS", |value| value.parse().is_ok_and(|most: u32| most < 16)));
    found.extend(limits.map(|own| (CauseKind::Settings, says(&own.line))));
    found
}

/// The faults that would leave a plateau at this level, the likeliest first. The log's lines rule some out.
pub fn in_plateau(job: &Job, machine: &Machine, busbw: f64) -> Vec<Evidence> {
    let (clues, achieved, level) = (&job.clues, machine.achieved(), rate(busbw));
    let (is_networked, has_nvlink) = (machine.nodes > 1, machine.inside != Inside::Pcie);
    let is_rdma = is_networked && machine.transport != Transport::Tcp;
    let inside = if machine.per_node > 1 { achieved.inside } else { f64::INFINITY };
    let share = busbw / if is_networked { achieved.cards.min(inside) } else { inside };
    let percent = percent(share.min(1.0));
    let in_use = busbw / achieved.cards * machine.cards as f64;
    let is_whole = in_use > 0.8 && (in_use / in_use.round() - 0.97).abs() < 0.11;
    let is_fewer = is_whole && in_use.round() <= machine.cards as f64 * 0.75;
    let may_be_staged = is_rdma && has_gpudirect(machine) && clues.gpudirect.is_none();
    let staged = || {
        msg!(
            "The plateau is {0}% of a healthy ring's. Without GPUDirect RDMA it falls to half or less.",
            percent
        )
    };
    let suspects = [
        (
            is_rdma && clues.network.is_none() && busbw <= FASTEST_SOCKETS,
            CauseKind::Sockets,
            msg!(
                "It levels off at {0}, and sockets do so at 2 to 6 GB/s whatever the NICs.",
                level
            ),
        ),
        (
            machine.hosts_per_node > 1 && clues.nvlink_domain.is_none(),
            CauseKind::NvlinkDomain,
            msg!("It levels off at {0}, far below what NVLink carries between these hosts.", level),
        ),
        (
            is_networked && is_fewer && clues.cards_listed.is_none(),
            CauseKind::FewerCards,
            msg!("{0} is what {1} of the {2} NICs carry.", level, in_use.round(), machine.cards),
        ),
        (
            !is_networked && has_nvlink && busbw <= FASTEST_SHARED_MEMORY,
            CauseKind::P2pOff,
            msg!("{0} is a rate of PCIe, not of {1}.", level, machine.inside_title()),
        ),
        (may_be_staged && share <= 0.55, CauseKind::NoGpudirect, staged()),
        (
            is_rdma && !machine.is_staged() || !is_networked && !has_nvlink,
            CauseKind::Acs,
            msg!(
                "ACS lowers the plateau and leaves small sizes alone, and nothing in a log shows it."
            ),
        ),
        (may_be_staged && share > 0.55, CauseKind::NoGpudirect, staged()),
        (
            !has_nvlink && machine.per_node > 1,
            CauseKind::Pcie,
            msg!("These GPUs are joined by PCIe, so the narrowest slot sets the pace."),
        ),
        (
            is_networked || has_nvlink,
            CauseKind::DegradedLink,
            msg!("A ring runs at the pace of its slowest link, so one bad link is enough."),
        ),
    ];
    suspects.into_iter().filter(|own| own.0).map(|(_, kind, evidence)| (kind, evidence)).collect()
}
