// The rules as pure functions. Nothing here opens a socket.
import { expect, test } from "vitest";
import { addressRefusal, hostRefusal } from "../../../src/handlers/http/address.ts";
import { matchesUrl } from "../../../src/handlers/http/allow-list.ts";
import { targetOf } from "../../../src/handlers/http/target.ts";
import { handlerCall } from "../../support/handler-call.ts";

const words = (text: string) => text.trim().split(/\s+/);

test.each(
  words("127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 203.0.113.7 172.32.0.1 198.18.0.5 2001:db8::1 64:ff9b::cb00:7107"),
)("%s is allowed", (address) => expect(addressRefusal(address, false)).toBeUndefined());

test.each(
  words(`10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 169.254.1.1 fc00::1 fe80::1%eth0 fec0::1
    ::ffff:10.0.0.1 ::ffff:a00:1 ::a00:1 64:ff9b::a00:1 2002:a00:1::`),
)("%s needs the setting", (address) => {
  expect(addressRefusal(address, false)).toMatch(/allowPrivateNetworkHooks/);
  expect(addressRefusal(address, true)).toBeUndefined();
});

test.each(
  words(`169.254.169.254 100.100.100.200 169.254.170.2 fd00:ec2::254 fd00:0ec2:0:0::0254 ::ffff:a9fe:a9fe 64:ff9b::a9fe:a9fe
    2002:a9fe:a9fe:: metadata.google.internal metadata.google.internal. ip6-localhost 0.0.0.0 :: 224.0.0.1`),
)("%s is refused under every setting", (host) => expect(hostRefusal(host, true)).toBeDefined());

const target = (url: string, spec = {}, rest = {}): any =>
  targetOf(handlerCall({ type: "http", url, headers: {}, interpolation: "url-and-headers", ...spec }, rest));

test.each(
  words(`http://167772161/ http://0xa.1/ http://012.0.0.1/ http://[::ffff:10.0.0.1]/ http://a.test@10.0.0.1/
    http://METADATA.google.internal/ file:///etc/hosts ftp://a.test/ nonsense`),
)("the URL %s is refused", (url) => expect(target(url).refusal).toBeDefined());

test.each([
  ["https://*.a.test/*", "https://x.y.a.test/p/q?r", true],
  ["https://*.a.test/*", "https://b.test/.a.test/", false],
  ["https://*.a.test/*", "https://b.test?.a.test/", false],
  ["https://*.a.test/*", "https://x.a.test@b.test/", false],
  ["https://*.a.test/*", "http://x.a.test/", false],
  ["https://a.test*", "https://a.test:1@b.test/", false],
  ["https://a.test/*", "https://aXtest/", false],
  ["https://a.test/*", "https://a.test:8443/", false],
  ["https://a.test:443/*", "https://user:word@A.TEST/", true],
  ["https://a.test/ok/*", "https://a.test/ok/../other", false],
  ["https://a.test/ok/*", "https://a.test/ok/%2e%2e/other", false],
  ["https://a.test/钩子", "https://a.test/钩子", true],
  ["https://a.test", "https://a.test/", true],
  ["https://a.test", "https://a.test/x", false],
  ["http://localhost:*", "http://localhost:8080/hook", true],
  ["*://a.test/*", "https://b.test/?://a.test/", false],
  ["*", "https://a.test/x", true],
  ["https://(x|y)\\.a\\.test/.*", "https://y.a.test/p", true],
  ["^https://.*\\.a\\.test/hook$", "https://y.a.test/hook", true],
  ["https://.*\\.a\\.test/*", "https://b.test/.a.test/", false],
  ["https://(a\\.test/*", "https://a.test/", false],
])("%s against %s: %s", (pattern, url, expected) => expect(matchesUrl(pattern, new URL(url))).toBe(expected));

test("a URL has to be on every list, and an empty list allows none", () => {
  const under = (...allowLists: string[][]) => target("https://a.test/x", {}, { http: { allowLists } }).refusal;
  expect(under(["*"], ["https://b.test/*", "https://a.test/*"])).toBeUndefined();
  expect(under(["*"], ["https://b.test/*"])).toMatch(/allowedHttpHookUrls/);
  expect(under([])).toMatch(/allowedHttpHookUrls/);
  expect(target("https://a.test/", { allowedUrls: ["https://b.test/*"] }).refusal).toMatch(/allowedUrls/);
});

test("only listed variables are filled in, once, and where the dialect says", () => {
  const headers = { X: "${A}|$b|$C|$constructor" };
  const granted = { env: { A: "1$C", b: "2", C: "3" }, hook: { allowedEnvVars: ["A", "b", "constructor"] } };
  const sent = (interpolation: string, rest = {}) => {
    const { request } = target("https://a.test/$b", { headers, interpolation }, { ...granted, ...rest });
    return [request.path, request.headers[request.headers.indexOf("X") + 1]];
  };
  expect(sent("url-and-headers")).toEqual(["/2", "1$C|2||"]);
  expect(sent("headers")).toEqual(["/$b", "1$C|2||"]);
  expect(sent("upper-case-headers")).toEqual(["/$b", "1$C|||"]);
  expect(sent("headers", { http: { allowLists: [], allowedEnvVars: ["b", "C"] } })).toEqual(["/$b", "|2||"]);
});
