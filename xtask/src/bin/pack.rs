//! Compresses the file named first into the xz file named second.

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use std::io::Write;

fn main() -> anyhow::Result<()> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [from, to] = &paths[..] else { anyhow::bail!("Usage: pack FROM TO") };
    let mut options = XzOptions::with_preset(9);
    // The result lives inside a script, and checking it would add a tenth to the unpacking.
    options.set_check_sum_type(CheckType::None);
    // The decoder allocates the whole dictionary, and wasm's bytes have no alignment.
    (options.lzma_options.dict_size, options.lzma_options.pb) = (1 << 20, 0);
    (options.lzma_options.nice_len, options.lzma_options.lc) = (273, 4);
    let mut writer = XzWriter::new(std::fs::File::create(to)?, options)?;
    writer.write_all(&std::fs::read(from)?)?;
    writer.finish()?;
    Ok(())
}
