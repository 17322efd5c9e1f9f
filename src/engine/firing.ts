import { messageOf, UsageError } from "../core/errors.ts";
import type { EventName } from "../core/events.ts";
import type { JsonObject } from "../core/json.ts";
import { inMib, MAX_EVENT_BYTES, MAX_NESTING, textLengthOf } from "../core/limits.ts";
import type { Environment } from "../core/places.ts";
import type { ToolNames } from "../core/tool-names.ts";
import type { Firing } from "../dialects/protocol.ts";
import type { Catalog } from "./catalog.ts";
import { snapshotOf } from "./hook-environment.ts";
import type { Step } from "./select.ts";

export interface Message {
  payload: JsonObject;
  json: string;
}

export function checkLimits(event: string, fields: JsonObject): void {
  const length = textLengthOf(fields);
  if (length === Infinity)
    throw new UsageError(`The fields of ${event} are circular, or nested deeper than the limit of ${MAX_NESTING}.`);
  if (length > MAX_EVENT_BYTES) throw eventTooLarge();
}

export function eventTooLarge(): UsageError {
  return new UsageError(`The event is larger than the limit of ${inMib(MAX_EVENT_BYTES)}.`);
}

function serialise(event: string, payload: JsonObject): string {
  try {
    return JSON.stringify(payload);
  } catch (error) {
    throw new UsageError(`The fields of ${event} cannot be written as JSON: ${messageOf(error)}.`);
  }
}

/** One event, with what its hooks have in common worked out once. */
export class CurrentFiring implements Firing {
  readonly event: EventName;
  readonly fields: Firing["fields"];
  readonly projectDir: string;
  readonly tools: ToolNames;
  readonly #catalog: Catalog;
  #toolUseId: string | undefined;
  #snapshot: Environment | undefined;
  #messages: Map<string, Message> | undefined;

  constructor(event: EventName, fields: Firing["fields"], catalog: Catalog) {
    this.event = event;
    this.fields = fields;
    this.projectDir = catalog.projectDir;
    this.tools = catalog.tools;
    this.#catalog = catalog;
  }

  toolUseId(): string {
    this.#toolUseId ??=
      (this.fields.tool_use_id as string | undefined) ??
      `toolu_${Date.now()}_${Math.random().toString(36).slice(2, 11)}`;
    return this.#toolUseId;
  }

  get hostEnv(): Environment {
    return this.#catalog.env;
  }

  get envSnapshot(): Environment {
    this.#snapshot ??= snapshotOf(this.hostEnv);
    return this.#snapshot;
  }

  /** The event as a later hook of a chain sees it. */
  with(changes: JsonObject): CurrentFiring {
    const next = new CurrentFiring(this.event, { ...this.fields, ...changes }, this.#catalog);
    next.#toolUseId = this.toolUseId();
    return next;
  }

  /** What a hook in another process receives. Throws UsageError for an event past the limits. */
  messageFor({ hook, protocol }: Step): Message {
    if (!this.#messages) {
      checkLimits(this.event, this.fields);

      this.#messages = new Map();
    }
    const key = `${protocol.key} ${hook.vendorEvent} ${hook.scope} ${hook.extension}`;
    let message = this.#messages.get(key);
    if (!message) {
      const payload = protocol.payload(this, hook.vendorEvent, hook);
      message = { payload, json: serialise(this.event, payload) };
      this.#messages.set(key, message);
    }
    return message;
  }
}
