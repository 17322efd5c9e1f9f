import type { LanguageModel } from "ai";
import type { HandlerSpec, Hook } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import type { Outcome } from "../core/outcome.ts";
import type { Environment } from "../core/places.ts";
import type { HttpPolicy } from "../core/policy.ts";

/** An AI SDK model, or a function that picks one by the name that a hook asks for. */
export type HookModel = LanguageModel | ((name: string | undefined) => LanguageModel);

export interface HandlerOptions {
  /** Whether processes may be started ahead of their event. */
  standbys: boolean;
  model?: HookModel;
}

/** What is known about a run before its event. */
export interface Launch<Spec extends HandlerSpec = HandlerSpec> {
  hook: Hook<Spec>;
  projectDir: string;
  /** The event's `cwd`. */
  cwd: string;
  /** The hook's whole environment: redacted, with its protocol's variables and its own. The same object until it changes. */
  env: Environment;
  /** Changes with the hook's definition and, for a project's hook, with the files that it runs. */
  fingerprint: string;
}

export interface HandlerCall<Spec extends HandlerSpec = HandlerSpec> extends Launch<Spec> {
  payload: JsonObject;
  /** The payload as compact JSON. */
  json: string;
  /** Not redacted: for our own use, such as reaching the model. Never give it to a hook. */
  hostEnv: Environment;
  http: HttpPolicy;
  signal: AbortSignal | undefined;
}

/** Runs the hooks of one type. `run` and `prepare` only get hooks that are trusted at that moment. */
export interface Handler<Spec extends HandlerSpec = HandlerSpec> {
  /** Never rejects, and settles within 100 ms of `hook.timeoutMs` or of an abort. */
  run(call: HandlerCall<Spec>): Promise<Outcome>;
  /** A hint that this hook may run soon. */
  prepare?(launch: Launch<Spec>): void;
  /** A hint that an event has matched this hook. Its trust is yet to be checked, so nothing of it may start. */
  expect?(hook: Hook): void;
  /** Ends whatever the handler still has running. Nothing that it keeps may hold the host open before this. */
  close(): Promise<void>;
}
