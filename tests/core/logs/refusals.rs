use super::*;
use crate::support::*;
use allreduce_playground::Scenario;

const RUN: &str = "all_reduce_perf -b 8 -e 8G -f 2 -g 1";
const SMI: &str = "+------+\n| NVIDIA-SMI 550.54   Driver Version: 550.54   CUDA Version: 12.4 |\n|   0  NVIDIA H200   On  |   00000000:18:00.0 Off |    0 |\n| N/A   30C    P0   70W /  700W |   0MiB / 143771MiB |   0%   Default |";

#[case]
fn what_has_no_times_is_named_with_the_command_to_run() {
    let heading = heading(8, 1024);
    let start = &heading[..heading.find("# size").unwrap()];
    let failure = "box0: Test NCCL failure common.cu:1005 'unhandled system error'\n .. box0 pid 7: Test failure common.cu:891";
    let warning = "box0:1:2 [0] ibvwrap.cc:1 NCCL WARN Call to ibv_reg_mr failed";
    let sockets = logged("box0", &["Using network Socket"]);
    let topo = "nvidia-smi topo -m";
    let cases: [(String, &[&str]); 18] = [
        (format!("{start}{warning}\n{failure}"), &["start of an nccl-tests run", "'unhandled system error'", "ibv_reg_mr", RUN]),
        (format!("{heading}8 2 float sum -1{failure}"), &["'unhandled system error'", RUN]),
        (heading.clone(), &["start of an nccl-tests run", RUN]),
        ("./all_reduce_perf: error while loading shared libraries: libnccl.so.2".into(), &["libnccl.so.2", RUN]),
        ("# OSU MPI Allreduce Latency Test v7.0\nSegmentation fault".into(), &["\"Segmentation fault\"", "osu_allreduce"]),
        (sockets.clone(), &["NCCL's debug output", "TCP sockets", RUN]),
        (format!("{sockets}[rank0]: torch.distributed.DistBackendError: NCCL error in: x.cpp:1"), &["PyTorch", "NCCL error in", RUN]),
        (" #bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]\n 65536 5000 196.1 195.9 0.37".into(), &["ib_write_bw", RUN]),
        (" #bytes #iterations t_min[usec] t_avg[usec]\n 2 1000 1.1 1.2".into(), &["perftest", RUN]),
        ("nvbandwidth Version: v0.5\nmemcpy CE CPU(row) -> GPU(column) bandwidth (GB/s)\n 0 55.2".into(), &["nvbandwidth", RUN]),
        ("CA 'mlx5_0'\n\tCA type: MT4129\n\tPort 1:\n\t\tState: Active\n\t\tRate: 400".into(), &["ibstat", RUN]),
        ("mlx5_0 port 1 ==> ib0 (Up)\nmlx5_1 port 1 ==> ib1 (Up)".into(), &["ibdev2netdev", RUN]),
        (SMI.into(), &["output of nvidia-smi,", topo]),
        ("GPU 0: NVIDIA H200 (UUID: GPU-1)\nGPU 1: NVIDIA H200 (UUID: GPU-2)".into(), &["nvidia-smi -L", topo]),
        ("GPU 0: NVIDIA H200 (UUID: GPU-1)\n\t Link 0: 26.562 GB/s\n\t Link 1: 26.562 GB/s".into(), &["nvidia-smi nvlink", topo]),
        ("=====NVSMI LOG=====\nDriver Version : 550.54\nAttached GPUs : 8".into(), &["nvidia-smi -q", topo]),
        ("==== ROCm System Management Interface ====\nGPU Temp Power\n0 35.0c 90.0W".into(), &["rocm-smi", "NCCL_TOPO_DUMP_FILE"]),
        ("==== Link Type between two GPUs ====\n GPU0 GPU1\nGPU0 0 XGMI\nGPU1 XGMI 0".into(), &["rocm-smi"]),
    ];
    for (text, said) in cases {
        let error = read(&text).expect_err(&text).to_string();
        assert!(
            said.iter().all(|part| error.contains(part)) && !error.contains("box0"),
            "{said:?}: {error}"
        );
    }
    assert!(Scenario::parse([("topology", SMI)]).unwrap_err().to_string().contains(topo));
}

#[case]
fn a_table_is_still_read_after_such_output() {
    assert_eq!(only(&format!("{SMI}\n{NCCL}")).points, only(NCCL).points);
    let script =
        only(&format!("bytes,time_us\n8,20\n{}16,21", logged("box0", &["Using network IB"])));
    assert_eq!((script.points.len(), script.log_lines.len(), script.notes.len()), (2, 1, 0));
}
