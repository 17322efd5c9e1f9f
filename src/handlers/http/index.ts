import type { Hook, HttpSpec } from "../../core/hook.ts";
import { failed, type Outcome } from "../../core/outcome.ts";
import { aborted, timedOut } from "../deadline.ts";
import type { Handler, HandlerCall, HandlerOptions } from "../handler.ts";
import { Connections, type Network, SYSTEM_NETWORK } from "./connections.ts";
import { Post } from "./post.ts";
import { type Target, type TargetSource, targetOf } from "./target.ts";

export function createHandler(_options: HandlerOptions, network: Network = SYSTEM_NETWORK): Handler<HttpSpec> {
  const connections = new Connections(network);
  const targets = new WeakMap<Hook, TargetSource & { target: Target }>();
  const posts = new Set<Post>();

  function cachedTarget({ hook, env, http }: TargetSource): Target {
    const known = targets.get(hook);
    if (known?.env === env && known.http === http) return known.target;
    const target = targetOf({ hook, env, http });
    targets.set(hook, { hook, env, http, target });
    return target;
  }

  async function run(call: HandlerCall<HttpSpec>): Promise<Outcome> {
    const { hook, signal } = call;
    if (signal?.aborted) return aborted();
    const target = cachedTarget(call);
    if ("refusal" in target) return failed("refused", `was refused: ${target.refusal}`);

    const agent = connections.agentFor(target.request.protocol === "https:", call.http.allowPrivateNetwork);
    const body = Buffer.from(call.json);
    const headers = [...target.request.headers, "content-length", String(body.length)];
    const post = new Post({ ...target.request, agent, headers }, body);
    const timer = setTimeout(() => post.end(timedOut(hook.timeoutMs)), hook.timeoutMs);
    const onAbort = (): void => post.end(aborted());
    signal?.addEventListener("abort", onAbort);
    posts.add(post);
    const outcome = await post.outcome;
    posts.delete(post);
    signal?.removeEventListener("abort", onAbort);
    clearTimeout(timer);
    // A deny that arrived before the reply broke off still counts.
    return outcome.kind === "failed" ? { ...outcome, stdout: post.received() } : outcome;
  }

  return {
    run,
    async close() {
      for (const post of posts) post.end(aborted());
      connections.close();
    },
  };
}
