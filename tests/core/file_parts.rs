//! What a link carries of a pasted file gives the same network, and nothing private.

use allreduce_playground::formats::{job_on, parts, read};
use allreduce_playground::{Scenario, simulate};

const MATRIX: &str = include_str!("../data/diagnosis/sick-a.smi");
const XML: &str = include_str!("../data/diagnosis/pcie-a.xml");
const SLURM: &str = include_str!("../data/diagnosis/slurm-hosts-a.conf");
const YAML: &str = include_str!("../data/diagnosis/topology.yaml");
const LOG: &str = include_str!("../data/files/nccl.txt");
const MSCCL: &str = include_str!("../data/files/msccl.xml");
const PROMPT: &str = "ada@secret-login:~$ cat topology\n";

fn bare(text: &str, hosts: &[String]) -> String {
    let parts = parts(text, hosts).unwrap();
    Vec::from_iter([parts.machine, parts.network, parts.schedule].into_iter().flatten()).join("\n")
}

fn seconds(key: &str, text: &str) -> f64 {
    simulate(&Scenario::parse([(key, text)]).unwrap()).unwrap().seconds
}

#[test]
fn a_bare_topology_reads_as_its_file_does() {
    for text in [
        MATRIX,
        XML,
        SLURM,
        YAML,
        &format!("{MATRIX}\n{SLURM}"),
        &format!("{YAML}\n{XML}"),
        &format!("{SLURM}\n# job: hosts=box[02-03] per-node=2\n"),
        include_str!("../data/diagnosis/mesh-a.smi"),
        include_str!("../data/diagnosis/rtx3090.xml"),
        include_str!("../data/files/system.xml"),
        include_str!("../data/files/smi.txt"),
        include_str!("../data/files/topology.conf"),
        include_str!("../data/files/links.csv"),
    ] {
        let kept = bare(text, &[]);
        let outline = |text| format!("{:?}", read(text).unwrap().topology);
        assert_eq!(outline(&kept), outline(text), "{kept}");
        assert_eq!(seconds("topology", &kept), seconds("topology", text), "{kept}");
        assert_eq!(bare(&kept, &[]), kept);
    }
}

#[test]
fn prompts_logs_comments_and_identifiers_are_left_out() {
    let marked = XML
        .replace("<cpu ", "<!-- secret --><cpu host_hash=\"0xsecret\" ")
        .replace("<net ", "<net guid=\"0xsecret\" ");
    assert!(marked.matches("secret").count() >= 3);
    for text in [
        format!("{PROMPT}{MATRIX}{PROMPT}"),
        format!("{PROMPT}{marked}"),
        format!("{PROMPT}# the secret room\n{SLURM}"),
        format!("{PROMPT}{YAML}"),
        format!("{PROMPT}{MSCCL}"),
        format!("{}\n{MATRIX}\n{SLURM}", LOG.replace("GPU", "secret")),
        "# the secret room\na sw 1GB/s\nb sw 1GB/s # secret\n".into(),
    ] {
        let kept = bare(&text, &[]);
        assert!(read(&kept).unwrap().series.is_empty() && !kept.contains("secret"), "{kept}");
    }
    assert_eq!(seconds("schedule", &bare(MSCCL, &[])), seconds("schedule", MSCCL));
    assert_eq!(bare(LOG, &[]), "");
}

#[test]
fn a_slurm_file_keeps_only_the_nodes_of_a_job_that_it_has_whole() {
    let hosts = ["box02.example.org", "box09"].map(String::from);
    let kept = bare(YAML, &hosts);
    assert_eq!(kept.matches("box").count(), 2, "{kept}");
    assert_eq!(bare(&kept, &hosts), kept);
    let job = |file| seconds("topology", &job_on(file, &hosts, 4, 2, 1e11).unwrap());
    assert_eq!(job(&kept), job(YAML));
    assert_eq!(bare(YAML, &["box02", "elsewhere"].map(String::from)), bare(YAML, &[]));
}
