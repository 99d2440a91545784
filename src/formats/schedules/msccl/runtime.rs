//! The limits of Azure's msccl-executor-nccl and of RCCL, whichever is lower.

use super::refused;
use crate::base::error::Error;
use crate::base::msg::Msg;
use crate::base::words::grouped;

pub const GPUS: usize = 1024;
/// The chunks that one step moves.
pub const COUNT: usize = 71;
/// The kernels count up to 65,536 passes over a chunk, of 2 MiB each.
pub const CHUNK_BYTES: u64 = 1 << 37;

/// Something of which one GPU has only so much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Blocks,
    Channels,
    Peers,
    Elements,
    Chunks,
}

impl Limit {
    pub const fn most(self) -> usize {
        match self {
            Self::Steps | Self::Blocks => 64,
            Self::Channels => 32,
            // The tables have 32 places, but the parsers use the one after the last peer.
            Self::Peers => 31,
            // The last of 4,096 nodes is needed to read closing tags.
            Self::Elements => 4095,
            // Offsets are 16 bits with a sign.
            Self::Chunks => 1 << 15,
        }
    }

    pub fn check(self, rank: usize, count: usize) -> Result<(), Excess> {
        if count > self.most() { Err(Excess { rank, limit: self }) } else { Ok(()) }
    }

    fn title(self) -> Msg {
        match self {
            Self::Steps => msg!("steps in a thread block"),
            Self::Blocks => msg!("thread blocks"),
            Self::Channels => msg!("channels"),
            Self::Peers => msg!("peers on a channel"),
            Self::Elements => msg!("XML elements"),
            Self::Chunks => msg!("chunks in a buffer"),
        }
    }
}

/// A rank that is past a limit.
pub struct Excess {
    pub rank: usize,
    pub limit: Limit,
}

impl From<Excess> for Error {
    fn from(Excess { rank, limit }: Excess) -> Self {
        refused(msg!(
            "rank {0} needs more than the runtime's limit of {1} {2}",
            rank,
            grouped(limit.most() as u64),
            limit.title()
        ))
    }
}
