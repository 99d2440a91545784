//! The loop of a thread that hosts ranks. It talks only to the hub, which forwards payloads.

use super::parcel::{Transferable, block_of};
use super::{Fields, parse, to_js};
use crate::data::{Block, Inputs};
use crate::execute::{
    Entry, Envelope, Group, Job, Parcel, Status, TILE_BYTES, Traffic, Values, block_parcel,
};
use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, MessagePort};

/// The work between two chances for the thread to do something else: some ten milliseconds.
const BUDGET_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Payload {
    from: usize,
    to: usize,
    tag: usize,
    bytes: u64,
    #[serde(with = "preserve")]
    buffer: JsValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Order {
    /// Take on participants `first..end`. `rows` has a `Uint8Array` for each rank, if any are given.
    Load {
        fields: Fields,
        first: usize,
        end: usize,
        logged: bool,
        #[serde(with = "preserve")]
        rows: JsValue,
    },
    Rewind,
    /// Start, or go on after `Busy`.
    Go,
    Payload(Payload),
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
enum Reply<'a> {
    Ready(()),
    Busy(()),
    Payload(Payload),
    AtBarrier(()),
    Report {
        traffic: Vec<Traffic>,
        logs: Vec<&'a [Entry]>,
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

struct Hosted {
    job: Job,
    group: Group<Values>,
    logged: bool,
    at_barrier: bool,
}

struct Host {
    port: MessagePort,
    hosted: Option<Hosted>,
}

/// Keeps a host listening. Freeing it frees the host's ranks at once.
#[wasm_bindgen]
pub struct Service {
    port: MessagePort,
    _listener: Closure<dyn FnMut(MessageEvent)>,
}

impl Drop for Service {
    fn drop(&mut self) {
        self.port.set_onmessage(None);
    }
}

/// Hosts ranks for the hub at the other end of `port`: a `MessagePort`, or a Worker's own scope.
#[wasm_bindgen(js_name = serveRanks)]
pub fn serve_ranks(port: MessagePort) -> Service {
    let mut host = Host { port: port.clone(), hosted: None };
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        if let Err(error) = host.obey(event.data()) {
            host.hosted = None;
            // If even this cannot be posted, the hub is gone and there is nobody to tell.
            let _ = reply(&host.port, &Reply::Failed(error), &[]);
        }
    });
    port.set_onmessage(Some(listener.as_ref().unchecked_ref()));
    Service { port, _listener: listener }
}

fn reply(port: &MessagePort, reply: &Reply, buffers: &[&JsValue]) -> Result<(), JsValue> {
    let transfer: Array = buffers.iter().copied().filter(|buffer| buffer.is_object()).collect();
    port.post_message_with_transferable(&to_js(reply)?, &transfer)
}

impl Host {
    fn obey(&mut self, order: JsValue) -> Result<(), JsValue> {
        let port = &self.port;
        self.hosted = match (serde_wasm_bindgen::from_value(order)?, self.hosted.take()) {
            (Order::Load { fields, first, end, logged, rows }, _) => {
                let hosted = Hosted::load(&fields, first..end, logged, &rows.unchecked_into())?;
                reply(port, &Reply::Ready(()), &[])?;
                Some(hosted)
            }
            (Order::Unload, _) | (_, None) => None,
            (Order::Rewind, Some(Hosted { job, group, logged, .. })) => {
                let group = job.rewind(group, logged);
                reply(port, &Reply::Ready(()), &[])?;
                Some(Hosted { job, group, logged, at_barrier: false })
            }
            (Order::Go, Some(hosted)) => Some(hosted.advance(port)?),
            (Order::Payload(Payload { from, to, tag, bytes, buffer }), Some(mut hosted)) => {
                hosted.group.deliver(Envelope {
                    from,
                    to,
                    tag,
                    bytes,
                    payload: buffer.is_object().then(|| Box::new(Transferable::over(&buffer)) as _),
                });
                Some(hosted.advance(port)?)
            }
            (Order::Release, Some(hosted)) => Some(hosted.report(port)?),
            (Order::Output { rank, twin }, Some(hosted)) => {
                let own = hosted.output_unless_same(rank, &twin);
                reply(
                    port,
                    &Reply::Output { own: own.clone(), twin: twin.clone() },
                    &[&own, &twin],
                )?;
                Some(hosted)
            }
        };
        Ok(())
    }
}

impl Hosted {
    fn load(
        fields: &Fields,
        participants: std::ops::Range<usize>,
        logged: bool,
        rows: &Array,
    ) -> crate::Result<Self> {
        let mut scenario = parse(fields)?;
        if rows.length() > 0 {
            let mut all = vec![Block::default(); participants.start];
            all.extend(rows.iter().map(|row| block_of(&row)));
            scenario.inputs = Some(Inputs::Rows(all.into()));
        }
        let job = Job::new(scenario)?;
        let alone = participants.len() == job.plan.schedule.participants();
        let group = job.group(
            participants,
            if alone { block_parcel } else { Transferable::allocate },
            logged,
        );
        Ok(Self { job, group, logged, at_barrier: false })
    }

    fn advance(mut self, port: &MessagePort) -> Result<Self, JsValue> {
        let mut posted = Ok(());
        let status = self.group.advance(self.job.program(), BUDGET_BYTES, &mut |envelope| {
            let Envelope { from, to, tag, bytes, payload } = envelope;
            let buffer = payload.map_or(JsValue::NULL, |parcel| Transferable::buffer_of(&*parcel));
            if posted.is_ok() {
                posted = reply(
                    port,
                    &Reply::Payload(Payload { from, to, tag, bytes, buffer: buffer.clone() }),
                    &[&buffer],
                );
            }
        });
        posted?;
        let is_stuck = status == Status::Waiting
            && self.group.ranks().len() == self.job.plan.schedule.participants();
        // The stage shows a run that is stuck as far as it got.
        match if is_stuck && self.logged { Status::Ended } else { status } {
            Status::Busy => reply(port, &Reply::Busy(()), &[])?,
            Status::Waiting if is_stuck => Err(Job::deadlock())?,
            Status::Ended if !self.at_barrier => {
                self.job.finish(&mut self.group);
                self.at_barrier = true;
                reply(port, &Reply::AtBarrier(()), &[])?;
            }
            Status::Waiting | Status::Ended => {}
        }
        Ok(self)
    }

    fn report(mut self, port: &MessagePort) -> Result<Self, JsValue> {
        self.group.ranks_mut().iter_mut().for_each(|rank| rank.memory_mut().settle(&self.job));
        let logs = self.group.ranks().iter().map(|rank| rank.log()).collect();
        reply(port, &Reply::Report { traffic: self.group.traffic(), logs }, &[])?;
        Ok(self)
    }

    /// Comparing here, rather than at the hub, spares a copy of every result that agrees.
    fn output_unless_same(&self, rank: usize, twin: &JsValue) -> JsValue {
        let Some(rank) = self.group.ranks().iter().find(|hosted| hosted.id() == rank) else {
            return JsValue::NULL;
        };
        let output = rank.memory().output(&self.job, rank.id());
        let is_same = twin.is_object() && {
            let (twin, mut tile) = (Transferable::over(twin), vec![0; TILE_BYTES]);
            twin.capacity() == output.len()
                && output.chunks(TILE_BYTES).enumerate().all(|(index, own)| {
                    own == twin.peek(index * TILE_BYTES, &mut tile[..own.len()])
                })
        };
        if is_same { JsValue::NULL } else { Uint8Array::from(&*output).buffer().into() }
    }
}
