import { sep } from "node:path";
import { type Located, memberOf } from "../core/document.ts";
import { type EventName, isToolEvent } from "../core/events.ts";
import type { Entry, HandlerSpec, Hook, SkippedEntry } from "../core/hook.ts";
import { asText } from "../core/json.ts";
import { MAX_ENTRIES } from "../core/limits.ts";
import { didYouMean } from "../core/suggest.ts";
import { excerpt } from "../core/text.ts";
import { sameValue } from "../dialects/common/sources.ts";
import { type Protocol, ruleOf, type Syntax } from "../dialects/protocol.ts";
import { asStrings, type HandlerFields, type HandlerType, TYPE_FIELDS } from "../dialects/schema.ts";
import { rememberPlace } from "./locate.ts";
import { readFields } from "./read-fields.ts";
import { type Reading, shown } from "./reading.ts";
import { UnreadableFile } from "./text-file.ts";

/** What a handler inherits from the event and group around it. */
export interface Surroundings {
  vendorEvent: string;
  protocol: Protocol;
  group?: Located;
  matcher?: string;
  writtenMatcher?: unknown;
  sequential: boolean;
  slot?: string;
  /** Why no handler here can run. It has been reported. */
  skipped?: string;
  missedOn?: EventName;
}

function specOf(type: HandlerType, fields: HandlerFields, syntax: Syntax, inExtension: boolean): HandlerSpec {
  const { command = "", args, shell, url = "", allowedUrls, prompt = "", model, path = "" } = fields;
  const env = asStrings(fields.env);
  if (type === "module") return { type, path, env };
  if (type === "http")
    return { type, url, headers: asStrings(fields.headers), allowedUrls, interpolation: syntax.interpolation };
  if (type !== "command") return { type, prompt, model, appendsInput: syntax.appendsInput };
  const line = inExtension ? command.replace(/\$\{(\/|pathSeparator)\}/g, sep) : command;
  return {
    type,
    command: line,
    args,
    shell,
    env,
    quotedPlaceholders: syntax.quotedPlaceholders,
    followsCwd: syntax.followsCwd,
  };
}

function entryOf(node: Located, around: Surroundings, protocol: Protocol, reading: Reading): Entry {
  const { source, dialect, projectDir } = reading;
  const text = (key: string): string | undefined => asText(memberOf(node, key, source.format.ignoreCase)?.node.value);
  const args = memberOf(node, "args")?.node.value;
  const command = text("command") && [text("command"), ...(Array.isArray(args) ? args.map(asText) : [])].join(" ");
  const prompt = text("prompt") && excerpt(text("prompt") ?? "", 80);
  const { vendorEvent, matcher, sequential, slot } = around;
  const written = {
    event: vendorEvent,
    matcher: around.writtenMatcher,
    sequential: sequential || undefined,
    handler: node.value,
  };
  return {
    ...reading.at(node.offset),
    name: text("name") ?? command ?? text("url") ?? text("path") ?? prompt ?? "(unnamed)",
    named: text("name") !== undefined,
    dialect: dialect.name,
    scope: source.scope,
    fromProject: source.fromProject,
    protocol: protocol.key,
    vendorEvent,
    event: ruleOf(protocol, vendorEvent)?.event,
    matcher,
    written,
    owner: source.owner,
    slot,
    extension: source.extension,
    paths: { ...sameValue(protocol.projectVariables, projectDir), ...source.paths },
  };
}

function typeProblem(type: unknown, types: readonly string[], title: string): string {
  if (type === undefined) return 'It has no "type". Add "type": "command".';
  return `${title} has no hooks of type ${shown(type)} that can run here.${didYouMean(asText(type) ?? "", types) || ` Use ${types.join(", ")}.`}`;
}

export function readHandler(node: Located, around: Surroundings, reading: Reading): Hook | SkippedEntry {
  if (++reading.entryCount > MAX_ENTRIES)
    throw new UnreadableFile(`It has more hooks than the limit of ${MAX_ENTRIES}.`, node.offset);
  const { format } = reading.source;
  const typeMember = memberOf(node, "type", format.ignoreCase);
  const given = typeMember?.node.value ?? around.protocol.syntax.defaultType;
  const protocol = (given === "module" && format.moduleProtocol) || around.protocol;
  const { syntax } = protocol;
  const entry = entryOf(node, around, protocol, reading);
  const placed = <T extends Entry>(result: T): T => {
    rememberPlace(result, { nodes: around.group ? [node, around.group] : [node], at: reading.at });
    return result;
  };
  const skip = (code: string, offset: number, why: string, severity: "error" | "warning" = "error"): SkippedEntry => {
    reading.report(severity, code, offset, `This hook is skipped. ${why}`);
    return placed({ ...entry, skipped: why, missedOn: ruleOf(around.protocol, around.vendorEvent)?.event });
  };

  if (around.skipped !== undefined) return placed({ ...entry, skipped: around.skipped, missedOn: around.missedOn });
  if (!node.members)
    return skip(
      "bad-handler",
      node.offset,
      `It must be an object such as { "type": "command", "command": "..." }, but is ${shown(node.value)}.`,
    );
  const type = (Object.keys(TYPE_FIELDS) as HandlerType[]).find(
    (name) => name === given && syntax.types.includes(name),
  );
  const typeOffset = typeMember?.offset ?? node.offset;
  if (!type) {
    const types = format.moduleProtocol ? [...syntax.types, "module"] : syntax.types;
    return skip(
      "bad-type",
      typeOffset,
      typeProblem(given, types, reading.dialect.title),
      given === "mcp_tool" ? "warning" : "error",
    );
  }
  const { event } = entry;
  if (!event)
    return skip(
      "bad-type",
      typeOffset,
      `A module hook goes under our name for the event, "${ruleOf(around.protocol, around.vendorEvent)?.event}".`,
    );
  if (syntax.runsOn?.(type, event) === false) {
    return skip(
      "bad-type",
      typeOffset,
      `${reading.dialect.title} runs no ${type} hook on ${around.vendorEvent}. Use a command hook.`,
      "warning",
    );
  }

  const { fields, timeoutMs, fatal } = readFields(node, type, syntax, reading);
  const [required] = TYPE_FIELDS[type];
  const offsetOf = (key: string): number => memberOf(node, key, true)?.offset ?? node.offset;
  if (fatal) return skip("bad-field", fatal.offset, fatal.problem);
  if (fields[required] === undefined)
    return skip("missing-field", node.offset, `A ${type} hook needs "${required}". Add it.`);
  if (fields.if !== undefined && !isToolEvent(event))
    return skip(
      "if-without-tool",
      offsetOf("if"),
      `"if" tests a tool call, and ${around.vendorEvent} has none. Remove it.`,
      "warning",
    );
  const once = fields.once === true && syntax.honoursOnce(type, entry.owner);
  if (fields.once && !once)
    reading.report(
      "warning",
      "ignored-field",
      offsetOf("once"),
      `${reading.dialect.title} ignores "once" here, so the hook runs every time. Remove it.`,
    );

  return placed({
    ...entry,
    event,
    handler: specOf(type, fields, syntax, entry.extension !== undefined),
    timeoutMs: timeoutMs ?? syntax.defaultTimeoutMs(type, event),
    onFailure: fields.onFailure ?? (syntax.failsClosedOn.includes(event) ? "block" : "continue"),
    sequential: around.sequential,
    once,
    condition: fields.if,
    background: fields.asyncRewake
      ? "rewake"
      : fields.async || ruleOf(protocol, around.vendorEvent)?.detached
        ? "async"
        : undefined,
    rewakeMessage: fields.rewakeMessage,
    statusMessage: fields.statusMessage,
    description: fields.description,
    allowedEnvVars: fields.allowedEnvVars ?? [],
    perChunk: fields.perChunk ?? false,
    switchedOff: fields.enabled === false,
  });
}
