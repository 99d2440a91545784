//! Payloads that move between threads without a copy.

use allreduce_playground::data::Block;
use allreduce_playground::execute::{Envelope, Payload};
use allreduce_playground::live::Message;
use js_sys::{ArrayBuffer, Uint8Array};
use std::any::Any;
use wasm_bindgen::{JsCast, JsValue};

/// What a message's buffer starts with: `run, serial, from, to, tag, tick, bytes` and whether a payload
/// follows. A bare buffer is far quicker to post than one inside an object.
type Header = [u32; 8];

/// Bytes outside wasm memory, which `postMessage` can hand over without a copy.
pub struct Transferable {
    buffer: JsValue,
    /// The bytes of the buffer that come before them.
    start: usize,
    capacity: usize,
}

impl Transferable {
    /// A new buffer, with room for a header.
    pub fn allocate(bytes: usize) -> Box<dyn Payload> {
        let start = size_of::<Header>();
        Box::new(Self {
            buffer: ArrayBuffer::new((start + bytes) as u32).into(),
            start,
            capacity: bytes,
        })
    }

    /// The bytes of an `ArrayBuffer`.
    pub fn over(buffer: JsValue) -> Self {
        let capacity = buffer.unchecked_ref::<ArrayBuffer>().byte_length() as usize;
        Self { buffer, start: 0, capacity }
    }

    fn window(&self, offset: usize, bytes: usize) -> Uint8Array {
        Uint8Array::new_with_byte_offset_and_length(
            &self.buffer,
            (self.start + offset) as u32,
            bytes as u32,
        )
    }
}

/// The `ArrayBuffer` to post for a message whose payload, if it has one, is from [`Transferable::allocate`].
pub fn to_wire(Message { run, serial, envelope }: Message) -> JsValue {
    let Envelope { from, to, tag, tick, bytes, payload } = envelope;
    let has_payload = payload.is_some().into();
    let header: Header =
        [run, serial, from as u32, to as u32, tag as u32, tick as u32, bytes as u32, has_payload];
    let payload: Box<dyn Any> = payload.unwrap_or_else(|| Transferable::allocate(0));
    let Ok(mut whole) = payload.downcast::<Transferable>() else { return JsValue::NULL };
    whole.start = 0;
    whole.write(0, bytemuck::bytes_of(&header));
    whole.buffer
}

/// The message in a buffer from [`to_wire`].
pub fn from_wire(buffer: JsValue) -> Message {
    let (mut payload, mut header) = (Transferable::over(buffer), Header::default());
    payload.read(0, bytemuck::bytes_of_mut(&mut header));
    payload.start = size_of::<Header>();
    payload.capacity -= payload.start;
    let [run, serial, from, to, tag, tick, bytes, has_payload] = header;
    let envelope = Envelope {
        from: from as usize,
        to: to as usize,
        tag: tag as usize,
        tick: tick as usize,
        bytes: bytes.into(),
        payload: (has_payload != 0).then(|| Box::new(payload) as _),
    };
    Message { run, serial, envelope }
}

impl Payload for Transferable {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) {
        self.window(offset, bytes.len()).copy_from(bytes);
    }

    fn read(&self, offset: usize, bytes: &mut [u8]) {
        self.window(offset, bytes.len()).copy_to(bytes);
    }
}

/// A copy of an `ArrayBuffer` or `Uint8Array` in our own memory.
pub fn block_of(bytes: &JsValue) -> Block {
    let bytes = Uint8Array::new(bytes);
    let mut block = Block::zeroed(bytes.length() as usize);
    bytes.copy_to(&mut block);
    block
}
