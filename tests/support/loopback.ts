// An HTTP server on 127.0.0.1 that lives for one test and keeps what it was sent.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { tryParseJson } from "../../src/core/json.ts";

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
}

/** What `respond` returns is sent as JSON. If that is nothing, the response is left to it. */
export async function loopback(respond: (request: Received, response: ServerResponse) => unknown) {
  const requests: Received[] = [];
  let connections = 0;
  const server = createServer(async (request, response) => {
    const { method = "", url: path = "", headers } = request;
    const received = { method, path, headers, body: tryParseJson(await text(request).catch(() => "")) };
    requests.push(received);
    const reply = await respond(received, response);
    if (reply !== undefined) response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  });
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, server, requests, connections: () => connections };
}
