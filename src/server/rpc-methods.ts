// The library's interface as JSON-RPC methods.
import {
  createJSONRPCErrorResponse,
  createJSONRPCSuccessResponse,
  JSONRPCErrorCode,
  JSONRPCErrorException,
  type JSONRPCID,
  JSONRPCServer,
} from "json-rpc-2.0";
import * as v from "valibot";
import { parseEventName } from "../core/check-event.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { EventFields } from "../core/events.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import type { Hooks, Notice } from "../engine/api.ts";
import { checkLimits } from "../engine/firing.ts";
import { RpcSessions } from "./rpc-sessions.ts";

/** The code that the Language Server Protocol has for a cancelled request. */
const ABORTED: number = -32800;

const abortError = (): Error => new JSONRPCErrorException("The firing was aborted.", ABORTED);

export interface RpcHost {
  notify(method: string, params: JsonObject): void;
  shutDown(): void;
}

export interface Rpc {
  server: JSONRPCServer;
  /** Also those that are yet to start. */
  abortAll(): void;
}

type Params<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>;

function parseParams<Entries extends v.ObjectEntries>(entries: Entries, params: unknown): Params<Entries> {
  const expected = Object.keys(entries).join(", ") || "no keys";
  const parsed = v.safeParse(v.strictObject(entries), params ?? {});
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const where = ["params", v.getDotPath(issue)].filter(Boolean).join(".");
  throw new UsageError(`${where}: ${issue.message}. This method takes: ${expected}.`);
}

function errorCodeOf(error: unknown): number {
  if (error instanceof JSONRPCErrorException) return error.code;
  return error instanceof UsageError ? JSONRPCErrorCode.InvalidParams : JSONRPCErrorCode.InternalError;
}

export function createRpc(hooks: Hooks, host: RpcHost): Rpc {
  const server = new JSONRPCServer({ errorListener: () => {} });
  server.mapErrorToJSONRPCErrorResponse = (id, error) =>
    createJSONRPCErrorResponse(id, errorCodeOf(error), messageOf(error));
  const sessions = new RpcSessions(hooks, (session, notice: Notice) => host.notify("notice", { session, ...notice }));
  const firings = new Map<AbortController, JSONRPCID | undefined>();
  let ending = false;

  function method<Entries extends v.ObjectEntries>(
    name: string,
    entries: Entries,
    run: (params: Params<Entries>, id: JSONRPCID | undefined) => unknown,
  ): void {
    server.addMethodAdvanced(name, async ({ params, id }) => {
      const result = await run(parseParams(entries, params), id);
      return id === undefined ? null : createJSONRPCSuccessResponse(id, result);
    });
  }

  function abort(which: (id: JSONRPCID | undefined) => boolean): boolean {
    const chosen = [...firings].filter(([, id]) => which(id));
    for (const [controller] of chosen) controller.abort(abortError());
    return chosen.length > 0;
  }

  const text = v.pipe(v.string(), v.nonEmpty());
  const fields = v.nullish(v.custom<JsonObject>(isObject, "Expected an object"), {});
  const id = v.optional(text);

  method("open", { id, fields }, (options) => ({
    session: sessions.open(options),
    diagnostics: hooks.diagnostics,
  }));
  method(
    "fire",
    { session: text, event: text, fields, echoInput: v.optional(v.boolean(), true) },
    async (params, requestId) => {
      if (ending) throw abortError();
      const [session, event] = [sessions.get(params.session), parseEventName(params.event)];
      // The verdict repeats the fields, so they are held to the limits even if no hook is given them.
      checkLimits(event, params.fields);
      const controller = new AbortController();
      firings.set(controller, requestId);
      try {
        // The engine checks the fields.
        const verdict = await session.fire(event, params.fields as EventFields, { signal: controller.signal });
        return params.echoInput || verdict.input !== params.fields ? verdict : { ...verdict, input: undefined };
      } finally {
        firings.delete(controller);
      }
    },
  );
  method("abort", { id: v.union([v.string(), v.number()]) }, (params) => abort((each) => each === params.id));
  method("listens", { session: text, event: text, perChunk: v.optional(v.boolean()) }, ({ session, event, perChunk }) =>
    sessions.get(session).listens(parseEventName(event), { perChunk }),
  );
  method("enterAgent", { session: text, type: text, id }, ({ session, ...agent }) => ({
    session: sessions.enterAgent(session, agent),
  }));
  method("activateSkill", { session: text, name: text }, ({ session, name }) =>
    sessions.get(session).activateSkill(name),
  );
  method("takeBackground", { session: text }, ({ session }) => sessions.get(session).takeBackground());
  method("settled", { session: text }, ({ session }) => sessions.get(session).settled());
  method("reload", {}, async () => ({ diagnostics: await hooks.reload() }));
  method("close", { session: text }, ({ session }) => sessions.close(session));
  method("shutdown", {}, host.shutDown);

  return {
    server,
    abortAll() {
      ending = true;
      abort(() => true);
    },
  };
}
