// Fetching NumPy's wheel, from an index of the test's own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename } from "node:path";
import { test } from "node:test";
import { download, WHEEL } from "../../scripts/lib/wheel.js";

test("the wheel comes from the index given, with its login, and only if it is the pinned one", async (context) => {
  const name = basename(WHEEL);
  const files = {
    "/simple/numpy/": `<a href="../../files/${name}#sha256=0">${name}</a>`,
    [`/files/${name}`]: readFileSync(WHEEL),
  };
  const server = createServer(({ url, headers }, response) =>
    response.writeHead(headers.authorization === `Basic ${btoa("me:p@ss")}` ? 200 : 401).end(files[url]),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => [server.closeAllConnections(), server.close()]);
  const from = (login) => download(new URL(`http://${login}127.0.0.1:${server.address().port}/simple/`));

  assert.ok(readFileSync(WHEEL).equals(await from("me:p%40ss@")));
  await assert.rejects(from(""), /answered 401/);
  files[`/files/${name}`] = "another file";
  await assert.rejects(from("me:p%40ss@"), /pinned SHA-256/);
  files["/simple/numpy/"] = "";
  await assert.rejects(from("me:p%40ss@"), /does not list it/);
});
