//! The output of tools that people run while they check a cluster, which holds neither a collective's times nor links.

use super::benchmarks::what_to_run;
use super::text::Text;
use crate::base::msg::Msg;

/// Whether a line of the text has all the words of one of the marks.
fn has(text: &Text, marks: &[&[&str]]) -> bool {
    let is_in = |text: &str, mark: &[&str]| mark.iter().all(|word| text.contains(word));
    marks
        .iter()
        .any(|mark| is_in(&text.whole, mark) && text.whole.lines().any(|line| is_in(line, mark)))
}

/// Why the output of another benchmark is refused. Its rows could pass for a table of sizes and times.
pub fn other_benchmark(text: &Text) -> Option<Msg> {
    let what = if has(text, &[&["#bytes", "#iterations"], &["RDMA_", " Test"], &["Send BW Test"]]) {
        msg!(
            "it is the output of ib_write_bw or another perftest program, which times one pair of network cards and no collective."
        )
    } else if has(text, &[&["nvbandwidth Version"], &["memcpy", "bandwidth (GB/s)"]]) {
        msg!(
            "it is the output of nvbandwidth, which times copies inside one machine and no collective."
        )
    } else if has(text, &[&["P2P Connectivity Matrix"], &["P2P=", "Matrix"]]) {
        msg!(
            "it is the output of p2pBandwidthLatencyTest, which times copies inside one machine and no collective."
        )
    } else {
        return None;
    };
    Some(what.then(what_to_run()))
}

/// Why rocm-smi's output is refused. Its matrices look like those of `nvidia-smi topo -m`.
pub fn amd_status(text: &Text) -> Option<Msg> {
    let marks: [&[&str]; 4] = [
        &["ROCm System Management Interface"],
        &["End of ROCm SMI Log"],
        &["AMD-SMI"],
        &["Link Type between two GPUs"],
    ];
    has(text, &marks).then(|| {
        msg!("it is the output of rocm-smi or amd-smi, which has no rates of links. AMD has nothing like nvidia-smi topo -m that the playground reads: run rccl-tests with NCCL_TOPO_DUMP_FILE=topo.xml, and paste its output and that file.")
    })
}

/// Why a listing of GPUs or network cards is refused.
pub fn status(text: &Text) -> Option<Msg> {
    let smi = |command: &str| {
        Some(msg!("it is the output of {0}, which does not show how the GPUs are joined. Run nvidia-smi topo -m for that.", command).then(what_to_run()))
    };
    let cards = |command: &str| {
        Some(msg!("it is the output of {0}, which lists network cards and has no times. Give the number of active cards and their rate along with a log.", command).then(what_to_run()))
    };
    let lists_gpus = has(text, &[&["GPU ", "(UUID: "]]);
    if has(text, &[&["NVSMI LOG"], &["Attached GPUs", ":"]]) {
        smi("nvidia-smi -q")
    } else if has(text, &[&["NVIDIA-SMI", "Version"], &["Persistence-M"], &["GPU-Util"]]) {
        smi("nvidia-smi")
    } else if has(text, &[&["Link 0: ", "GB/s"], &["Link 0: <inactive>"]])
        || (lists_gpus && has(text, &[&["Link 0"]]))
    {
        smi("nvidia-smi nvlink")
    } else if lists_gpus {
        smi("nvidia-smi -L")
    } else if has(text, &[&["CA '"], &["CA type:"], &["Physical state:"]]) {
        cards("ibstat")
    } else if has(text, &[&["Infiniband device '"]]) {
        cards("ibstatus")
    } else if has(text, &[&["hca_id:"]]) {
        cards("ibv_devinfo")
    } else if has(text, &[&[" port ", " ==> "]]) {
        cards("ibdev2netdev")
    } else {
        amd_status(text)
    }
}
