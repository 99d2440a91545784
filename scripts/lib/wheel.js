// Fetches NumPy's wheel for Pyodide into .cache/, from the package index that pip would use.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onPath, printed, root, Stop } from "./shell.js";

const NAME = "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl";
const SHA256 = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc";
const TRIES = 3;

export const WHEEL = join(root, ".cache", NAME);

/** @param {Uint8Array} bytes */
const isPinned = (bytes) => createHash("sha256").update(bytes).digest("hex") === SHA256;

function index() {
  const pip = onPath(["pip3", "pip"]);
  const configured =
    process.env.PIP_INDEX_URL ||
    process.env.UV_DEFAULT_INDEX ||
    (pip && printed(pip, ["config", "get", "global.index-url"]));
  return new URL((configured || "https://pypi.org/simple").replace(/\/*$/, "/"));
}

/**
 * `fetch` takes no user and password in an address, which is where pip's settings have them.
 * @param {URL} url
 */
async function get(url) {
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const response = await fetch(Object.assign(new URL(url), { username: "", password: "" }), {
    headers: {
      accept: "text/html, */*;q=0.1",
      ...(url.username && { authorization: `Basic ${btoa(login)}` }),
    },
    signal: AbortSignal.timeout(120_000),
  });
  if (!response.ok) throw new Error(`${url.host} answered ${response.status}`);
  return response;
}

/**
 * The pinned wheel, from an index with the simple API.
 * @param {URL} from
 */
export async function download(from) {
  const listing = await get(new URL("numpy/", from));
  const links = [...(await listing.text()).matchAll(/href=["']([^"'#]+)/g)].map(([, link = ""]) => link);
  const link = links.find((each) => each.includes(NAME));
  if (!link) throw new Error(`${from.host} does not list it`);
  const url = new URL(link.replaceAll("&amp;", "&"), listing.url);
  if (url.origin === from.origin) Object.assign(url, { username: from.username, password: from.password });
  const bytes = new Uint8Array(await (await get(url)).arrayBuffer());
  if (!isPinned(bytes)) throw new Error(`the file from ${url.host} does not have the pinned SHA-256`);
  return bytes;
}

export async function ensureWheel() {
  if (existsSync(WHEEL) && isPinned(readFileSync(WHEEL))) return;
  mkdirSync(dirname(WHEEL), { recursive: true });
  const from = index();
  for (let tried = 1; ; tried++) {
    try {
      return writeFileSync(WHEEL, await download(from));
    } catch (thrown) {
      if (tried < TRIES) continue;
      const { message } = Object(Object(thrown).cause ?? thrown);
      throw new Stop(
        `${NAME} could not be fetched: ${message}. Set PIP_INDEX_URL to an index that has it (and NODE_EXTRA_CA_CERTS, if that has a certificate of its own), or put the file in .cache/.`,
      );
    }
  }
}
