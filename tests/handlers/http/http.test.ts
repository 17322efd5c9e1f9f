import { connect, isIP } from "node:net";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import type { Network } from "../../../src/handlers/http/connections.ts";
import { createHandler } from "../../../src/handlers/http/index.ts";
import { closedAfterTest, failure, handlerCall } from "../../support/handler-call.ts";
import { loopback } from "../../support/loopback.ts";

const JSON_TYPE = { "content-type": "application/json; charset=utf-8" };

function poster(network?: Network) {
  const handler = closedAfterTest(createHandler({ standbys: false }, network));
  const post = (url: string, { headers = {}, ...rest }: any = {}) =>
    handler.run(handlerCall({ type: "http", url, headers, interpolation: "url-and-headers" }, rest));
  return Object.assign(post, { close: handler.close });
}

test("posts the payload, and keeps the connection", async () => {
  const server = await loopback(({ body }) => body);
  const post = poster();
  for (const text of ["é 中", "x".repeat(2_000_000)])
    expect(await post(server.url, { payload: { text } })).toEqual({
      kind: "replied",
      json: true,
      body: JSON.stringify({ text }),
    });
  expect(server.requests[0]).toMatchObject({ method: "POST", headers: { "content-type": "application/json" } });
  expect(server.connections()).toBe(1);
});

test("a value stays inside its header, and a hook cannot misstate the body's length", async () => {
  const server = await loopback(() => ({}));
  const headers = { "X-Team": "$TEAM", "Content-Length": "1", "Content-Type": "text/x" };
  await poster()(server.url, { headers, env: { TEAM: "蓝\r\nX-Added: 1" }, hook: { allowedEnvVars: ["TEAM"] } });
  const [request] = server.requests;
  expect(Buffer.from(String(request.headers["x-team"]), "latin1").toString()).toBe("蓝X-Added: 1");
  expect(request.headers["content-type"]).toBe("text/x");
  expect(request.body.tool_name).toBe("run_shell_command");
});

test("text, an empty body and a BOM are passed on for the protocol to read", async () => {
  const server = await loopback(({ path }, response) => {
    if (path === "/bom") response.writeHead(200, JSON_TYPE).end("\uFEFF{}");
    else response.writeHead(path === "/empty" ? 204 : 200).end("noted");
  });
  const post = poster();
  expect(await post(`${server.url}/bom`)).toEqual({ kind: "replied", body: "{}", json: true });
  expect(await post(`${server.url}/empty`)).toEqual({ kind: "replied", body: "", json: false });
  expect(await post(server.url)).toEqual({ kind: "replied", body: "noted", json: false });
});

const DENY = '{"decision":"deny"}';
const GZIP = { "content-encoding": "gzip" };

test("a request names its sender and asks for no compression, yet a gzipped reply is read", async () => {
  const server = await loopback(
    ({ path }, response) => void response.writeHead(200, GZIP).end(path === "/" ? gzipSync(DENY) : ""),
  );
  const post = poster();
  expect(await post(server.url, { headers: { "Accept-Encoding": "br" } })).toMatchObject({ body: DENY });
  expect(await post(`${server.url}/empty`)).toMatchObject({ kind: "replied", body: "" });
  expect(server.requests[0].headers["user-agent"]).toBe("hookrail");
  expect(server.requests[0].headers).not.toHaveProperty("accept-encoding");
});

test.each<[string, (response: any) => unknown, object]>([
  ["an error status", (r) => r.writeHead(500).end(DENY), { ...failure("error", /500/), stdout: "" }],
  ["a redirect", (r) => r.writeHead(307, { location: "/moved" }).end(), failure("error", /never followed/)],
  ["an upgrade", (r) => r.writeHead(101, { connection: "upgrade", upgrade: "x" }).end(), failure("error", /101/)],
  ["a dropped connection", (r) => r.destroy(), failure("error", /without a reply/)],
  ["what is not HTTP", (r) => r.socket.end("hello\r\n\r\n"), failure("error", /HPE_/)],
  ["a huge reply", (r) => r.end(Buffer.alloc(17 * 2 ** 20, "x")), failure("too-much-output", /16 MiB/)],
  [
    "a reply that unpacks to too much",
    (r) => r.writeHead(200, GZIP).end(gzipSync(Buffer.alloc(17 * 2 ** 20))),
    failure("too-much-output", /16 MiB/),
  ],
  ["a reply that does not unpack", (r) => r.writeHead(200, GZIP).end("plain text"), failure("error", /decompressed/)],
  [
    "a truncated reply",
    (r) => r.writeHead(200, { "content-length": 99 }).write(DENY, () => r.socket.end()),
    { ...failure("error", /cut short/), stdout: DENY },
  ],
])("%s is a failure, after one request", async (_name, fault, expected) => {
  const server = await loopback((_request, response) => void fault(response));
  expect(await poster()(server.url)).toMatchObject(expected);
  expect(server.requests).toHaveLength(1);
});

test("a reply that trickles on times out, keeps what came, and loses its connection", async () => {
  const closed = vi.fn();
  const server = await loopback((_request, response) => {
    const timer = setInterval(() => response.write(" "), 20);
    response
      .on("close", () => closed(clearInterval(timer)))
      .writeHead(200, JSON_TYPE)
      .write(DENY);
  });
  const outcome = await poster()(server.url, { hook: { timeoutMs: 1000 } });
  expect(outcome).toMatchObject({ ...failure("timeout", /1000 ms/), stdout: expect.stringContaining(DENY) });
  await expect.poll(() => closed).toHaveBeenCalled();
});

test("abort and close each end a request that is waiting", async () => {
  const server = await loopback(() => undefined);
  const post = poster();
  expect(await post(server.url, { signal: AbortSignal.timeout(50) })).toMatchObject(failure("aborted", /aborted/));
  const waiting = post(server.url);
  await post.close();
  expect(await waiting).toMatchObject(failure("aborted", /aborted/));
});

test("connections that the server has closed meanwhile cost no answer", async () => {
  const server = await loopback(() => ({ decision: "deny" }));
  const post = poster();
  await Promise.all([post(server.url), post(server.url), post(server.url)]);
  server.server.closeIdleConnections();
  expect(await post(server.url)).toMatchObject({ body: DENY });
  expect(server.requests).toHaveLength(4);
});

describe("addresses", () => {
  const LOOPBACK = [{ address: "127.0.0.1", family: 4 }];
  const PRIVATE_ALLOWED = { http: { allowLists: [], allowPrivateNetwork: true } };

  /** Notes where the handler means to go, and dials the test's own server whatever that is. */
  async function sealed(resolve: (host: string) => string[]) {
    const server = await loopback(() => ({}));
    const meant: string[] = [];
    const post = poster({
      resolve: async (host) => resolve(host).map((address) => ({ address, family: isIP(address) })),
      connect: ({ host = "", lookup }) =>
        connect({
          host: "sealed.test",
          port: server.port,
          autoSelectFamily: true,
          lookup: (_name, options, done) => {
            const dial = (error: any, found: any) => {
              if (!error) meant.push(...found.map(({ address }: any) => address));
              done(error, LOOPBACK);
            };
            if (isIP(host)) process.nextTick(dial, null, [{ address: host }]);
            else lookup?.(host, options, dial);
          },
        }),
    });
    return { post, meant, server };
  }

  test("the address that was checked is the one that is dialled", async () => {
    const answers = [["203.0.113.7"], ["10.0.0.1"]];
    const { post, meant } = await sealed(() => answers.shift() ?? []);
    expect(await post("http://hooks.test/")).toMatchObject({ kind: "replied" });
    expect(meant).toEqual(["203.0.113.7"]);
    expect(answers).toHaveLength(1);
  });

  test("one private answer, or a private literal, refuses the request", async () => {
    const { post, meant } = await sealed(() => ["203.0.113.7", "10.0.0.1"]);
    for (const url of ["http://hooks.test/", "http://10.0.0.1/"])
      expect(await post(url)).toMatchObject(failure("refused", /private network/));
    expect(meant).toEqual([]);
  });

  test("a connection opened under the setting is not lent to a hook without it", async () => {
    const { post, server } = await sealed(() => ["10.0.0.1"]);
    expect(await post("http://hooks.test/", PRIVATE_ALLOWED)).toMatchObject({ kind: "replied" });
    expect(await post("http://hooks.test/")).toMatchObject(failure("refused", /private network/));
    expect(server.requests).toHaveLength(1);
  });

  test("a name that leads to a metadata endpoint is refused under the setting too", async () => {
    const { post, meant } = await sealed(() => ["169.254.169.254"]);
    expect(await post("http://hooks.test/", PRIVATE_ALLOWED)).toMatchObject(failure("refused", /metadata/));
    expect(meant).toEqual([]);
  });

  test("no failure quotes a variable's value", async () => {
    const { post } = await sealed((host) => {
      throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: "ENOTFOUND" });
    });
    const secret = { env: { KEY: "swordfish" }, hook: { allowedEnvVars: ["KEY"] } };
    const outcomes = await Promise.all([
      post("http://$KEY.test/$KEY", secret),
      post("$KEY", secret),
      post("http://hooks.test/", { ...secret, headers: { "bad name": "$KEY" } }),
      post("http://hooks.test/$KEY", { ...secret, http: { allowLists: [[]] } }),
    ]);
    expect(outcomes.map(({ kind }) => kind)).toEqual(Array(4).fill("failed"));
    expect(JSON.stringify(outcomes)).not.toContain("swordfish");
  });
});

test("a password in the URL is sent, with or without escapes", async () => {
  const server = await loopback(() => ({}));
  await poster()(server.url.replace("//", "//me:50%off%40%ab@"));
  expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa("me:50%off@\xab")}`);
});

test("a hook's header replaces ours in any letter case, and the request names its host and length", async () => {
  const server = await loopback((_request, response) => ({
    names: response.req.rawHeaders.filter((_, at) => at % 2 === 0),
  }));
  const { body }: any = await poster()(server.url, { headers: { "User-Agent": "mine" } });
  expect(JSON.parse(body).names.filter((name: string) => /user-agent/i.test(name))).toEqual(["User-Agent"]);
  expect(server.requests[0].headers).toMatchObject({
    "user-agent": "mine",
    host: `127.0.0.1:${server.port}`,
    "content-length": expect.stringMatching(/^[1-9]/),
  });
});
