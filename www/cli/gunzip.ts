// The bundler puts this in place of core/xz.ts. The command is not downloaded at each start, so its wasm is gzip,
// which unpacks ten times as fast.
import { gunzipSync } from "node:zlib";
import type * as xz from "../core/xz.js";

export const unpacked: typeof xz.unpacked = async (inlined) => gunzipSync(Buffer.from(inlined, "base64"));
