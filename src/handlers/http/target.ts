// From a hook's settings to the request that may be sent. No message quotes the URL, which may hold a secret.
import type { RequestOptions } from "node:http";
import { urlToHttpOptions } from "node:url";
import type { HttpSpec } from "../../core/hook.ts";
import type { HandlerCall } from "../handler.ts";
import { hostRefusal } from "./address.ts";
import { matchesUrl } from "./allow-list.ts";
import { SENDER_HEADER, SENDER_ID } from "./sender.ts";

export type TargetSource = Pick<HandlerCall<HttpSpec>, "hook" | "env" | "http">;
/** Its headers are names and values in turn, which Node sends with less work than an object, and without adding a Host. */
export type Request = RequestOptions & { headers: readonly string[] };
export type Target = { request: Request } | { refusal: string };

const VARIABLE: RegExp = /\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))/g;
const CONTROLS: RegExp = /[^\P{Cc}\t]/gu;
/** These say how a body is sent, which is not for a hook to say. */
const FRAMING_HEADERS: RegExp = /^(content-length|transfer-encoding|accept-encoding)$/i;

function fillIn(text: string, { hook, env, http }: TargetSource): string {
  const mayFill = (name: string): boolean =>
    Object.hasOwn(env, name) &&
    hook.allowedEnvVars.includes(name) &&
    (http.allowedEnvVars?.includes(name) ?? true) &&
    (hook.handler.interpolation !== "upper-case-headers" || name === name.toUpperCase());
  return text
    .replace(VARIABLE, (_reference, braced: string | undefined, bare: string) =>
      mayFill(braced ?? bare) ? (env[braced ?? bare] ?? "") : "",
    )
    .replace(CONTROLS, "");
}

/** Node's own reading of a URL's login throws on a % that does not start UTF-8. */
function loginOf({ username, password }: URL): Record<string, string> {
  if (username === "" && password === "") return {};
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_escape, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return { authorization: `Basic ${btoa(bytes)}` };
}

function headersOf(source: TargetSource, url: URL): string[] {
  const own = Object.entries(source.hook.handler.headers)
    .filter(([name]) => !FRAMING_HEADERS.test(name))
    // Node sends each character of a header as one byte.
    .map(([name, value]): [string, string] => [name, Buffer.from(fillIn(value, source)).toString("latin1")]);
  const ours = Object.entries({
    host: url.host,
    "content-type": "application/json",
    // Web firewalls commonly refuse a request without one.
    "user-agent": "hookrail",
    [SENDER_HEADER]: SENDER_ID,
    ...loginOf(url),
  });
  return [...new Map([...ours, ...own].map((header) => [header[0].toLowerCase(), header])).values()].flat();
}

export function targetOf(source: TargetSource): Target {
  const { url: written, interpolation, allowedUrls } = source.hook.handler;
  const text = interpolation === "url-and-headers" ? fillIn(written, source) : written;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    const hint = text === written ? "" : " once its variables are filled in; are they set, and in allowedEnvVars?";
    return { refusal: `its URL is not a valid http or https URL${hint}` };
  }
  const leavesOut = (list: readonly string[]): boolean => !list.some((pattern) => matchesUrl(pattern, url));
  if (source.http.allowLists.some(leavesOut)) return { refusal: "its URL is not in allowedHttpHookUrls" };
  if (allowedUrls && leavesOut(allowedUrls)) return { refusal: "its URL is not in its allowedUrls" };

  const { protocol, hostname, port } = urlToHttpOptions(new URL(url.origin));
  // Node asks no resolver about a literal address, so this is the only check that one gets.
  const refusal = hostRefusal(hostname ?? "", source.http.allowPrivateNetwork);
  if (refusal) return { refusal: `its host ${refusal}` };
  return {
    request: {
      method: "POST",
      protocol,
      hostname,
      port,
      path: url.pathname + url.search,
      headers: headersOf(source, url),
    },
  };
}
