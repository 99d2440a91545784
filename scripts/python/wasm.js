// Edits a wasm binary.

const [CUSTOM, DATA, DATA_COUNT] = [0, 11, 12];

/** @param {Uint8Array} bytes */
function* sections(bytes) {
  for (let at = 8; at < bytes.length; ) {
    const start = at++;
    let size = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      size += ((bytes[at] ?? 0) & 127) * 2 ** shift;
      more = (bytes[at++] ?? 0) > 127;
    }
    at += size;
    yield { id: bytes[start] ?? 0, whole: bytes.subarray(start, at) };
  }
}

/**
 * A module without its data, which the image's memory has.
 * @param {Uint8Array} bytes
 */
export const slimmed = (bytes) =>
  Buffer.concat([
    bytes.subarray(0, 8),
    ...[...sections(bytes)].flatMap(({ id, whole }) =>
      [CUSTOM, DATA, DATA_COUNT].includes(id) ? [] : [whole],
    ),
  ]);
