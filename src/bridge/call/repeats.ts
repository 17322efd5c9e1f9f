// Calls that a host makes more than once for one event.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../core/errors.ts";
import { canonicalJson } from "../../core/json.ts";
import type { HostCall } from "../../dialects/hosts/index.ts";
import { bridgeDir } from "../machine.ts";
import type { Request } from "./request.ts";

/** A repeat comes as soon as the first call has been answered. */
const REPEAT_WITHIN_MS: number = 2000;
/** DotCraft runs the user's other hooks between the user's entry and the project's. */
const TWIN_WITHIN_MS: number = 600_000;

function sweep(dir: string): void {
  for (const name of readdirSync(dir)) {
    if (ageOf(join(dir, name)) > TWIN_WITHIN_MS) rmSync(join(dir, name), { force: true });
  }
}

function ageOf(file: string): number {
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

/** Leaves a mark of the call. Says who left it, if one was there already. */
function mark(request: Request, call: HostCall): { file: string; earlier?: string } {
  const dir = join(bridgeDir(request.env), "calls-1");
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  sweep(dir);
  const file = join(dir, createHash("sha256").update(canonicalJson(call.firings)).digest("hex"));
  try {
    writeFileSync(file, request.scope, { flag: "wx", mode: 0o600 });
    return { file };
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    return { file, earlier: readFileSync(file, "utf8") };
  }
}

/**
 * Runs `work` unless another call has just done it. Gemini CLI ends a session three times over. DotCraft runs both the
 * user's entry and the project's, where other hosts run identical entries once.
 */
export async function unlessRepeated<T>(
  request: Request,
  call: HostCall,
  installedTwice: boolean,
  work: () => Promise<T>,
): Promise<T | undefined> {
  if (request.scope && installedTwice) {
    const { file, earlier } = mark(request, call);
    // Each mark excuses one call from the other entry, so of any pair one runs, whatever marks were left over.
    if (!earlier || earlier === request.scope) return work();
    rmSync(file, { force: true });
    return undefined;
  }
  if (call.host !== "gemini" || call.hostEvent !== "SessionEnd") return work();
  const { file, earlier } = mark(request, call);
  const touch = (): void => utimesSync(file, new Date(), new Date());
  const repeated = earlier !== undefined && ageOf(file) < REPEAT_WITHIN_MS;
  touch();
  return repeated ? undefined : work().finally(touch);
}
