import { XzReadableStream } from "xz-decompress";

/** Unpacking this much takes about a frame. */
const SLICE_BYTES = 2 ** 17;

/** The bytes of xz in base64. */
export function unpacked(inlined: string): Promise<BufferSource> {
  const text = atob(inlined);
  let at = 0;
  const packed = new ReadableStream({
    async pull(controller) {
      const bytes = new Uint8Array(Math.min(SLICE_BYTES, text.length - at));
      // Reading a blob lets the page draw between slices, and unlike a timer is not slowed in a hidden tab.
      if (at > 0) await new Blob([" "]).text();
      for (let index = 0; index < bytes.length; index++) bytes[index] = text.charCodeAt(at++);
      controller.enqueue(bytes);
      if (at === text.length) controller.close();
    },
  });
  return new Response(new XzReadableStream(packed)).arrayBuffer();
}
