// The policy service: what Claude Code's and Qwen Code's http hooks can point at.
import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { type AddressInfo, isIPv6, type Socket } from "node:net";
import { messageOf } from "../core/errors.ts";
import { inMib, MAX_OUTPUT_BYTES } from "../core/limits.ts";
import type { HostName } from "../dialects/hosts/index.ts";
import type { Hooks } from "../engine/api.ts";
import { SENDER_HEADER, SENDER_ID } from "../handlers/http/sender.ts";
import { IdleSessions } from "./idle-sessions.ts";
import { errorReply, judge, NO_OPINION, type Reply, type Signals, unreadable } from "./policy.ts";

const MAX_BODY_BYTES: number = MAX_OUTPUT_BYTES;
const MAX_CONNECTIONS: number = 1024;
const UPLOAD_MS: number = 30_000;
/** Longer than clients keep an idle connection, so that they never send a request down one that we are closing. */
const KEEP_ALIVE_MS: number = 120_000;
const REPORT_EVERY_MS: number = 60_000;
const ROUTES: ReadonlyMap<string, HostName> = new Map([
  ["/claude", "claude"],
  ["/qwen", "qwen"],
]);
const UTF8: InstanceType<typeof TextDecoder> = new TextDecoder();

export interface ServiceOptions {
  host: string;
  port: number;
  token: string;
  sessionIdleMs: number;
  /** Takes a line for whoever runs the service. */
  report?(line: string): void;
}

export interface Service {
  url: string;
  /** Takes no more requests, and gives those in progress `graceMs` before it aborts their hooks. */
  close(graceMs: number): Promise<void>;
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Past the limit it resolves at once, with what it has. The rest is read and dropped, so that the reply gets through. */
function readBody(request: IncomingMessage): Promise<{ text: string; whole: boolean }> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (): void => {
      request.off("data", keep).off("end", finish);
      resolve({ text: UTF8.decode(Buffer.concat(chunks)), whole: size <= MAX_BODY_BYTES });
    };
    const keep = (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      if (size > MAX_BODY_BYTES) finish();
    };
    request.on("data", keep).on("end", finish).on("error", reject);
  });
}

export async function startService(hooks: Hooks, options: ServiceOptions): Promise<Service> {
  const sessions = new IdleSessions(hooks, options.sessionIdleMs);
  const tokenDigest = digest(options.token);
  const inProgress = new Map<Promise<unknown>, AbortController[]>();

  let reportedAt = -Infinity;

  /** The agent goes on after this reply, and may not tell its user. */
  function refuse({ socket }: IncomingMessage): Reply {
    if (performance.now() - reportedAt >= REPORT_EVERY_MS) {
      reportedAt = performance.now();
      options.report?.(
        `A request from ${socket.remoteAddress} had a missing or wrong token. If an agent sent it, that agent is unguarded.`,
      );
    }
    return errorReply(401, "Send the token as a bearer token.");
  }

  async function route(request: IncomingMessage, signals: Signals): Promise<Reply> {
    const [path = ""] = (request.url ?? "").split("?");
    if (path === "/health") return { status: 200, body: '{"status":"ok"}' };
    // The settings that we loaded may hold the very hook that points here.
    if (request.headers[SENDER_HEADER] === SENDER_ID) return NO_OPINION;
    const token = /^Bearer +(.*)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    if (!timingSafeEqual(digest(token), tokenDigest)) return refuse(request);
    if (request.method !== "POST") return errorReply(405, "Use POST.");
    const { text, whole } = await readBody(request);
    const host = ROUTES.get(path);
    // Both agents obey a deny in Claude Code's form.
    if (!host)
      return unreadable(
        "claude",
        text,
        404,
        `The policy service's URL has to end in ${[...ROUTES.keys()].join(" or ")}.`,
      );
    if (whole) return judge(host, text, sessions, signals);
    return unreadable(host, text, 413, `The policy service reads ${inMib(MAX_BODY_BYTES)} at most.`);
  }

  const server = createServer({ requestTimeout: UPLOAD_MS, keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const [gone, closing] = [new AbortController(), new AbortController()];
    response.on("close", () => response.writableEnded || gone.abort());
    const answered: Promise<unknown> = route(request, { gone: gone.signal, closing: closing.signal })
      .catch((error: unknown) => errorReply(500, messageOf(error)))
      .then(({ status, body }) => {
        response.statusCode = status;
        response.setHeader("content-type", "application/json");
        if (status === 401) response.setHeader("www-authenticate", "Bearer");
        if (status === 405) response.setHeader("allow", "POST");
        if (!server.listening) response.setHeader("connection", "close");
        response.end(body);
        inProgress.delete(answered);
      });
    inProgress.set(answered, [gone, closing]);
  });
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(options.port, options.host), "listening");
  const { address, port } = server.address() as AddressInfo;

  return {
    url: `http://${isIPv6(address) ? `[${address}]` : address}:${port}`,
    async close(graceMs) {
      const reason = new Error("The policy service is shutting down.");
      const timers = [
        setTimeout(() => [...inProgress.values()].flat().map((controller) => controller.abort(reason)), graceMs),
        // For a client that never finishes sending.
        setTimeout(() => server.closeAllConnections(), graceMs + 1000),
      ];
      // Node closes the connections that are between requests, but waits for those that have yet to send one.
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
      await once(server.close(), "close");
      await Promise.all(inProgress.keys());
      timers.forEach(clearTimeout);
    },
  };
}
