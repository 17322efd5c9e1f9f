// From a hook's settings to the request that may be sent. No message quotes the URL, which may hold a secret.
import type { RequestOptions } from "node:http";
import { urlToHttpOptions } from "node:url";
import type { HttpSpec } from "../../core/hook.ts";
import type { HandlerCall } from "../handler.ts";
import { hostRefusal } from "./address.ts";
import { matchesUrl } from "./allow-list.ts";
import { SENDER_HEADER, SENDER_ID } from "./sender.ts";

export type TargetSource = Pick<HandlerCall<HttpSpec>, "hook" | "env" | "http">;
export type Target = { request: RequestOptions } | { refusal: string };

const VARIABLE: RegExp = /\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))/g;
const CONTROLS: RegExp = /[^\P{Cc}\t]/gu;
/** These say where the body ends, which is not for a hook to say. */
const FRAMING_HEADERS: RegExp = /^(content-length|transfer-encoding)$/i;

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

function headersOf(source: TargetSource): Record<string, string> {
  const own = Object.entries(source.hook.handler.headers)
    .filter(([name]) => !FRAMING_HEADERS.test(name))
    // Node sends each character of a header as one byte.
    .map(([name, value]) => [name, Buffer.from(fillIn(value, source)).toString("latin1")]);
  return { "content-type": "application/json", [SENDER_HEADER]: SENDER_ID, ...Object.fromEntries(own) };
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

  // A password may hold a % that starts no escape, on which Node would throw.
  for (const part of ["username", "password"] as const) url[part] = url[part].replace(/%(?![\da-f]{2})/gi, "%25");
  const { protocol, hostname, port, path, auth } = urlToHttpOptions(url);
  // Node asks no resolver about a literal address, so this is the only check that one gets.
  const refusal = hostRefusal(hostname ?? "", source.http.allowPrivateNetwork);
  if (refusal) return { refusal: `its host ${refusal}` };
  return { request: { method: "POST", protocol, hostname, port, path, auth, headers: headersOf(source) } };
}
