import type { DialectName, Entry } from "../core/hook.ts";
import { claude } from "./claude/index.ts";
import { codely } from "./codely/index.ts";
import type { Dialect } from "./dialect.ts";
import { dotcraft } from "./dotcraft/index.ts";
import { gemini } from "./gemini/index.ts";
import { hookrail } from "./hookrail/index.ts";
import { functionProtocol, moduleProtocol } from "./hookrail/protocol.ts";
import type { Protocol } from "./protocol.ts";
import { qwen } from "./qwen/index.ts";

export const DIALECTS: Readonly<Record<DialectName, Dialect>> = { hookrail, codely, gemini, qwen, claude, dotcraft };

export const PROTOCOLS: ReadonlyMap<string, Protocol> = new Map(
  [
    ...Object.values(DIALECTS).flatMap(({ formats }) => formats.flatMap(({ protocols }) => protocols)),
    moduleProtocol,
    functionProtocol,
  ].map((protocol) => [protocol.key, protocol]),
);

export function protocolOf(entry: Pick<Entry, "protocol">): Protocol {
  const protocol = PROTOCOLS.get(entry.protocol);
  if (!protocol) throw new Error(`There is no protocol "${entry.protocol}".`);
  return protocol;
}
