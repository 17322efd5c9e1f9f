import { bridgeDiagnostics } from "../bridge/status.ts";
import type { Hooks } from "../engine/api.ts";

/** What to tell someone who has just added or trusted a hook that an agent's install does not call for yet. */
export function staleInstalls(hooks: Hooks): string[] {
  return bridgeDiagnostics(hooks)
    .filter(({ code }) => code === "bridge-stale" || code === "bridge-misses-hook")
    .map(({ message }) => message);
}
