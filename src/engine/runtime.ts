// What outlives a load: the handlers, with their standbys, workers and connections.
import type { HandlerSpec, Hook } from "../core/hook.ts";
import type { Handler, HandlerOptions } from "../handlers/handler.ts";
import { BackgroundQueue } from "./background.ts";

type ExternalType = Exclude<HandlerSpec["type"], "function">;

const LOADERS: Readonly<Record<ExternalType, () => Promise<{ createHandler(options: HandlerOptions): Handler }>>> = {
  command: () => import("../handlers/command/index.ts"),
  http: () => import("../handlers/http/index.ts"),
  prompt: () => import("../handlers/prompt/index.ts"),
  agent: () => import("../handlers/agent/index.ts"),
  module: () => import("../handlers/module/index.ts"),
};

export interface RuntimeOptions extends HandlerOptions {
  journal: boolean;
}

export class Runtime {
  readonly options: RuntimeOptions;
  readonly background: BackgroundQueue = new BackgroundQueue();
  closed: boolean = false;
  readonly #handlers: Map<ExternalType, Promise<Handler>> = new Map();
  readonly #loaded: Map<HandlerSpec["type"], Handler> = new Map();

  constructor(options: RuntimeOptions) {
    this.options = options;
  }

  handler(type: ExternalType): Promise<Handler> {
    const handler = this.#handlers.get(type) ?? this.#load(type);
    this.#handlers.set(type, handler);
    return handler;
  }

  async #load(type: ExternalType): Promise<Handler> {
    const handler = (await LOADERS[type]()).createHandler(this.options);
    this.#loaded.set(type, handler);
    return handler;
  }

  expect(hook: Hook): void {
    this.#loaded.get(hook.handler.type)?.expect?.(hook);
  }

  async close(drainMs: number = 5000): Promise<void> {
    this.closed = true;
    await this.background.drain(drainMs);
    await Promise.allSettled([...this.#handlers.values()].map(async (handler) => (await handler).close()));
  }
}

export function createRuntime(options: RuntimeOptions): Runtime {
  return new Runtime(options);
}
