import { HookBlock } from "../../lifecycle/index.ts";
import { runsInHost } from "./host-calls.ts";
import { blockedFinish, NO_USAGE, type Reply } from "./reply.ts";
import { type Finish, isOwnCall, type Part, textOf } from "./sdk.ts";

const BLOCK_PART: RegExp = /^(text|reasoning)-(start|delta|end)$/;
/** These hold nothing that the model said. */
const HARMLESS: ReadonlySet<string> = new Set(["stream-start", "response-metadata"]);

/** Gathers a stream into the content that `doGenerate` would have returned. */
class Gathered {
  readonly content: Part[] = [];
  readonly #open: Map<string, Part> = new Map();

  add(part: Part): void {
    const type = BLOCK_PART.exec(part.type)?.[1];
    if (type === undefined) {
      if (!part.type.startsWith("tool-input-") && !HARMLESS.has(part.type) && part.type !== "raw")
        this.content.push(part);
      return;
    }
    const key = `${type} ${part.id}`;
    let block = this.#open.get(key);
    if (!block || part.type.endsWith("-start")) {
      block = { type, text: "" };
      this.#open.set(key, block);
      this.content.push(block);
    }
    block.text += part.delta ?? "";
    block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
  }
}

function* streamOf(content: Part[]): Generator<Part> {
  for (const [index, part] of content.entries()) {
    const { type, text, providerMetadata } = part;
    const id = `screened-${index}`;
    if (type === "text" || type === "reasoning") {
      yield { type: `${type}-start`, id, providerMetadata };
      yield { type: `${type}-delta`, id, delta: text };
      yield { type: `${type}-end`, id, providerMetadata };
    } else if (!isOwnCall(part)) yield part;
  }
}

/**
 * While an AfterModel hook listens, the whole reply is held: a secret may be split anywhere, and a deny covers its
 * tool calls too. Otherwise it flows, and only tool calls wait for its end.
 */
export async function* screenStream(reply: Reply, source: ReadableStream<Part>): AsyncGenerator<Part> {
  const { holdsText, screensChunks, display } = reply.call;
  const gathered = new Gathered();
  /** The ids of calls that the host would act on as soon as it saw them. */
  const unannounced = new Set<string | undefined>();
  const unended = new Map<string, Part>();
  const errors: Part[] = [];
  let given: Finish | undefined;
  try {
    for await (let part of source) {
      if (part.type === "finish") given = part as Part & Finish;
      else if (part.type === "error") errors.push(part);
      else if (part.type !== "raw" || !(holdsText || screensChunks)) {
        if (screensChunks && part.delta && BLOCK_PART.test(part.type)) {
          const delta = await reply.screenChunk(part.delta);
          if (delta !== part.delta) part = { type: part.type, id: part.id, delta };
        }
        part = reply.withoutCopies(part);
        gathered.add(part);
        if (part.type === "tool-input-start" && runsInHost(reply.step.tools[part.toolName ?? ""]))
          unannounced.add(part.id);
        const waits = isOwnCall(part) || (part.type.startsWith("tool-input-") && unannounced.has(part.id));
        if (holdsText ? !HARMLESS.has(part.type) : waits) continue;
        if (part.type === "text-delta") display.add(part.delta ?? "");
        else trackBlock(unended, part);
        yield part;
      }
    }
    if (!given && errors.length === 0) errors.push({ type: "error", error: new Error("The model's reply broke off.") });
    const finish =
      errors.length > 0 || !given ? { usage: NO_USAGE, ...given, finishReason: { unified: "error" } } : given;
    let { content } = gathered;
    // A reply that broke off may end in half a secret, which no hook would know.
    if (holdsText && finish.finishReason.unified !== "error") {
      content = await reply.screen(content, finish, false);
      display.add(textOf(content, ""));
      yield* streamOf(content);
    }
    const concluded = await reply.conclude(content, finish);
    yield* concluded.calls;
    yield* errors;
    if (given) yield { type: "finish", ...concluded.finish };
  } catch (error) {
    if (!(error instanceof HookBlock)) throw error;
    yield* unended.values();
    yield { type: "finish", ...blockedFinish(error, given?.usage ?? NO_USAGE) };
  }
}

/** Keeps the end part of each block that is open, for a stream that a hook cuts short. */
function trackBlock(unended: Map<string, Part>, { type, id }: Part): void {
  const [, kind, edge] = BLOCK_PART.exec(type) ?? [];
  if (edge === "start") unended.set(`${kind} ${id}`, { type: `${kind}-end`, id });
  if (edge === "end") unended.delete(`${kind} ${id}`);
}
