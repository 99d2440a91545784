import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { source } from "../support/source.js";

const { unpack } = await source("www/core/xz.ts");

test("each module unpacks to the bytes that were packed, with pauses for the page", async () => {
  for (const name of ["core", "tools"]) {
    const path = join(root, "pkg", `${name}.wasm`);
    let pauses = 0;
    assert.ok(
      readFileSync(path).equals(await unpack(readFileSync(`${path}.xz`), async () => pauses++)),
      name,
    );
    assert.ok(pauses >= 3, name);
  }
});

test("so does what xz itself stores, or packs with other properties", async () => {
  for (const [text, packed] of [
    ["ring", "/Td6WFoAAAD/EtlBAgAhARYAAAB0L+WjAQADcmluZwAAARQEZ6ZFCQZynnoBAAAAAABZWg=="],
    [
      "send, receive, reduce; ".repeat(9),
      "/Td6WFoAAAD/EtlBAgAhARYAAAB0L+Wj4ADOABxtADmZScZBayzc4O8WYkrj5/ii5rtPUxd6WLhPeAAAAAEwzwEAAAAfy9YUqAAK/AIAAAAAAFla",
    ],
  ])
    assert.equal(new TextDecoder().decode(await unpack(Buffer.from(packed, "base64"))), text);
});
