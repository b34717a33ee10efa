// A web host of the plainest kind, on loopback: the site lies in a subdirectory, and no header helps it.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

/** The built site. `npm test` does not build it. */
export const siteFolder = process.env.MC_SITE ?? path.join(import.meta.dirname, "../../../dist/playground");

const base = "/courses/mc/";
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Starts the host. It notes each request, and answers 404 for files that end in `host.missing`. */
export async function startHost() {
  await readFile(path.join(siteFolder, "index.html")).catch((cause) => {
    throw new Error("build the site first, with: go run ./cmd/playground", { cause });
  });
  const host = { requests: [], missing: undefined };
  const server = createServer(async ({ method, url }, response) => {
    const name = url === base ? "index.html" : url.slice(base.length);
    const served = url.startsWith(base) && !(host.missing && name.endsWith(host.missing));
    const body = served ? await readFile(path.join(siteFolder, name)).catch(() => undefined) : undefined;
    host.requests.push({ method, url, found: body !== undefined, bytes: body?.length ?? 0 });
    response.writeHead(body ? 200 : 404, { "Content-Type": types[path.extname(name)] ?? "application/octet-stream" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.url = `http://127.0.0.1:${server.address().port}${base}`;
  host.close = () => server.close().closeAllConnections();
  return host;
}
