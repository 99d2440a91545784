//! The loop of a thread that hosts ranks. A message between ranks is a bare buffer, and all else is for or from the hub.

use crate::payload::{Transferable, block_of, from_wire, to_wire};
use crate::{Result, js, scenario, serialise};
use allreduce_playground::data::{Block, Inputs};
use allreduce_playground::execute::{
    Entry, Fault, Job, Payload, Status, TILE_BYTES, Traffic, block_payload,
};
use allreduce_playground::live::{Notice, RankHost, RankStatus, State};
use js_sys::{Array, ArrayBuffer, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;
pub use web_sys::MessagePort;

/// The work between two chances for the thread to do something else: some ten milliseconds.
const BUDGET_BYTES: u64 = 64 << 20;
/// A ping can wait behind a great many payloads, so one in this many is answered as if it were one.
const PAYLOADS_PER_BEAT: u32 = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum HostRequest {
    /// Take on participants `first..end`. `rows` has a `Uint8Array` for each rank, if any are given.
    Load {
        #[serde(with = "preserve")]
        scenario: JsValue,
        run: u32,
        first: usize,
        end: usize,
        logged: bool,
        /// Whether every message goes by the hub.
        relayed: bool,
        /// Whether every change of status is reported.
        watched: bool,
        #[serde(with = "preserve")]
        rows: JsValue,
    },
    /// Put the inputs back for the run with this number.
    Rewind(u32),
    /// Start that run at once on whatever is held, for timing.
    Again(u32),
    /// Start, or go on after `Busy`.
    Go,
    Ping,
    Wake(usize),
    Inject(String),
    /// The run has failed.
    Abort,
    /// All ranks are at the barrier.
    Release,
    /// Give a rank's output, unless it is the same as the `ArrayBuffer` `twin`.
    Output {
        rank: usize,
        #[serde(with = "preserve")]
        twin: JsValue,
    },
    Unload,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Reply {
    /// The tensor of each participant.
    Ready(Vec<String>),
    Busy(()),
    /// A sign of life, with whether any work was done for it.
    Beat(bool),
    Statuses(Vec<RankStatus>),
    /// See [`Notice::Stopped`].
    Stopped((usize, State, Option<f64>)),
    Aborted(Vec<RankStatus>),
    AtBarrier(()),
    Report {
        traffic: Vec<Traffic>,
        /// For [`read_logs`].
        #[serde(with = "preserve")]
        logs: Uint8Array,
    },
    /// `twin` is handed back.
    Output {
        #[serde(with = "preserve")]
        own: JsValue,
        #[serde(with = "preserve")]
        twin: JsValue,
    },
    Failed(#[serde(with = "preserve")] JsValue),
}

struct Host {
    port: MessagePort,
    stall: Option<js::Stall>,
    rank_host: Option<RankHost>,
    logged: bool,
    watched: bool,
    has_started: bool,
    at_barrier: bool,
    payloads: u32,
}

/// Keeps a host listening. Dropping it frees the host's ranks at once.
pub struct Listener {
    port: MessagePort,
    _closure: Closure<dyn FnMut(MessageEvent)>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.port.set_onmessage(None);
    }
}

impl Listener {
    /// Hosts ranks for the hub at the other end of `port`: a `MessagePort`, or a Worker's own scope.
    /// `stall(seconds)` blocks the thread, where that may be done.
    pub fn new(port: MessagePort, stall: Option<js::Stall>) -> Self {
        let mut host = Host {
            port: port.clone(),
            stall,
            rank_host: None,
            logged: false,
            watched: false,
            has_started: false,
            at_barrier: false,
            payloads: 0,
        };
        let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
            if let Err(error) = host.handle(event.data()) {
                host.rank_host = None;
                // If even this cannot be posted, the hub is gone and there is nobody to tell.
                let _ = reply(&host.port, &Reply::Failed(error.into()), &[]);
            }
        });
        port.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        Self { port, _closure: listener }
    }
}

/// Each rank's log, from what the hosts reported.
pub fn read_logs(reported: &[Uint8Array]) -> Result<Vec<Vec<Entry>>> {
    let mut logs = Vec::new();
    for bytes in reported {
        logs.append(&mut postcard::from_bytes(&bytes.to_vec())?);
    }
    Ok(logs)
}

fn reply(port: &MessagePort, reply: &Reply, buffers: &[&JsValue]) -> Result<()> {
    let transfer: Array = buffers.iter().copied().filter(|buffer| buffer.is_object()).collect();
    Ok(port.post_message_with_transferable(&serialise(reply)?, &transfer)?)
}

impl Host {
    fn handle(&mut self, request: JsValue) -> Result<()> {
        if request.is_instance_of::<ArrayBuffer>() {
            return self.receive(request);
        }
        let (request, port) = (serde_wasm_bindgen::from_value(request)?, &self.port);
        if let HostRequest::Load { .. }
        | HostRequest::Rewind(_)
        | HostRequest::Again(_)
        | HostRequest::Unload = request
        {
            return self.prepare(request);
        }
        let Some(rank_host) = &mut self.rank_host else { return Ok(()) };
        let mut faults = Vec::new();
        match request {
            HostRequest::Go => self.has_started = true,
            HostRequest::Wake(participant) => rank_host.wake(participant),
            HostRequest::Inject(text) => faults = Fault::parse_all(&text)?,
            HostRequest::Ping | HostRequest::Abort if rank_host.is_silent() => return Ok(()),
            HostRequest::Ping => return reply(port, &Reply::Beat(false), &[]),
            HostRequest::Abort => {
                rank_host.abort();
                return reply(port, &Reply::Aborted(rank_host.statuses()), &[]);
            }
            HostRequest::Release => {
                rank_host.settle();
                let group = rank_host.group().ok_or_else(Job::deadlock)?;
                let logs: Vec<_> = group.ranks().iter().map(|rank| rank.log()).collect();
                let logs = postcard::to_allocvec(&logs)?.as_slice().into();
                return reply(port, &Reply::Report { traffic: group.traffic(), logs }, &[]);
            }
            HostRequest::Output { rank, twin } => {
                let own = output_unless_same(rank_host, rank, &twin);
                return reply(
                    port,
                    &Reply::Output { own: own.clone(), twin: twin.clone() },
                    &[&own, &twin],
                );
            }
            _ => {}
        }
        self.advance(faults)
    }

    fn receive(&mut self, buffer: JsValue) -> Result<()> {
        let Some(rank_host) = &mut self.rank_host else { return Ok(()) };
        rank_host.deliver(from_wire(buffer));
        self.payloads += 1;
        if self.payloads.is_multiple_of(PAYLOADS_PER_BEAT) && !rank_host.is_silent() {
            reply(&self.port, &Reply::Beat(true), &[])?;
        }
        self.advance(Vec::new())
    }

    fn prepare(&mut self, request: HostRequest) -> Result<()> {
        (self.has_started, self.at_barrier) = (matches!(request, HostRequest::Again(_)), false);
        // The old ranks go first, so that their memory is free for the new.
        self.rank_host = match (request, self.rank_host.take()) {
            (
                HostRequest::Load { scenario, run, first, end, logged, relayed, watched, rows },
                old,
            ) => {
                drop(old);
                (self.logged, self.watched) = (logged, watched);
                let job = load(scenario.unchecked_ref(), first, &rows.unchecked_into())?;
                let is_alone = end - first == job.plan.schedule.participants() && !relayed;
                Some(RankHost::new(
                    job,
                    first..end,
                    run,
                    if is_alone { block_payload } else { Transferable::allocate },
                    [logged, relayed],
                ))
            }
            (HostRequest::Rewind(run) | HostRequest::Again(run), Some(rank_host)) => {
                Some(rank_host.rewound(run, !self.has_started))
            }
            _ => None,
        };
        match &self.rank_host {
            Some(rank_host) if !self.has_started => {
                reply(&self.port, &Reply::Ready(rank_host.tensors()), &[])
            }
            _ => self.advance(Vec::new()),
        }
    }

    fn advance(&mut self, faults: Vec<Fault>) -> Result<()> {
        let Some(rank_host) = self.rank_host.as_mut().filter(|_| self.has_started) else {
            return Ok(());
        };
        let (port, mut posted, mut stops) = (&self.port, Ok(()), Vec::new());
        let mut tell = |notice| match notice {
            Notice::Message(message) if posted.is_ok() => {
                let buffer = to_wire(message);
                posted = port.post_message_with_transferable(&buffer, &Array::of1(&buffer));
            }
            Notice::Message(_) => {}
            Notice::Stopped(participant, state, seconds) => {
                stops.push((participant, state, seconds))
            }
        };
        faults.into_iter().for_each(|fault| rank_host.inject(fault, &mut tell));
        let status = rank_host.advance(BUDGET_BYTES, &mut tell);
        posted?;
        if self.watched {
            reply(port, &Reply::Statuses(rank_host.statuses()), &[])?;
        }
        for &stop in &stops {
            reply(port, &Reply::Stopped(stop), &[])?;
        }
        if let (Some(stall), [.., (_, State::Paused, seconds)]) = (&self.stall, &stops[..])
            && rank_host.is_silent()
        {
            stall.call1(&JsValue::NULL, &seconds.unwrap_or(f64::INFINITY).into())?;
        }
        let is_stuck = status == Status::Waiting && rank_host.is_alone();
        // The stage shows a run that is stuck as far as it got.
        match if is_stuck && self.logged { Status::Ended } else { status } {
            Status::Busy => reply(port, &Reply::Busy(()), &[]),
            Status::Waiting if is_stuck => Err(Job::deadlock().into()),
            Status::Ended if !self.at_barrier => {
                rank_host.finish();
                self.at_barrier = true;
                reply(port, &Reply::AtBarrier(()), &[])
            }
            Status::Waiting | Status::Ended => Ok(()),
        }
    }
}

fn load(prepared: &js::Prepared, first: usize, rows: &Array) -> Result<Job> {
    let mut scenario = scenario(prepared)?;
    if rows.length() > 0 {
        let mut all = vec![Block::default(); first];
        all.extend(rows.iter().map(|row| block_of(&row)));
        scenario.run.inputs = Some(Inputs::Rows(all.into()));
    }
    Ok(scenario.job()?)
}

/// Comparing here, rather than at the hub, spares a copy of every result that agrees.
fn output_unless_same(rank_host: &RankHost, rank: usize, twin: &JsValue) -> JsValue {
    let Some(rank) =
        rank_host.group().and_then(|group| group.ranks().iter().find(|hosted| hosted.id() == rank))
    else {
        return JsValue::NULL;
    };
    let output = rank.memory().output(&rank_host.job, rank.id());
    let is_same = twin.is_object() && {
        let (twin, mut tile) = (Transferable::over(twin.clone()), vec![0; TILE_BYTES]);
        twin.capacity() == output.len()
            && output
                .chunks(TILE_BYTES)
                .enumerate()
                .all(|(index, own)| own == twin.peek(index * TILE_BYTES, &mut tile[..own.len()]))
    };
    if is_same { JsValue::NULL } else { Uint8Array::from(&*output).buffer().into() }
}
