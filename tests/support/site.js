import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { root } from "../../scripts/lib/shell.js";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
};

/**
 * A plain static host on loopback, with no special headers. `folders` maps URL prefixes to the
 * project's folders, and `page` adds a page of its own. A `prelude` runs before the playground's first script.
 */
export async function startSite(folders = { "/": "dist" }, prelude = "") {
  const pages = new Map();
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://site").pathname;
    requests.push(path);
    const page = pages.get(path);
    if (page)
      return response
        .writeHead(200, { "content-type": "text/html; charset=utf-8", ...page.headers })
        .end(page.html);
    const prefix = Object.keys(folders).find((each) => path.startsWith(each));
    const file = path.replace(/\/$/, "/index.html").slice(prefix?.length);
    const body = prefix && (await readFile(join(root, folders[prefix], file)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" });
    if (body && file === "allreduce-playground.js") response.write(prelude);
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    requests,
    file: (path, html) => pages.set(path, { html }),
    page(html, headers = {}) {
      const path = `/page-${pages.size}.html`;
      pages.set(path, { html, headers });
      return origin + path;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
