import { UsageError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";
import { excerpt } from "../core/text.ts";
import type { HookInfo, Inspection } from "../engine/api.ts";

const SHORTEST_PREFIX: number = 4;

/** The hooks that a name, an index or the start of a fingerprint means. Throws if there is none. */
export function findHooks({ hooks }: Pick<Inspection, "hooks">, selector: string): HookInfo[] {
  const ways: ((hook: HookInfo) => boolean)[] = [
    ({ name }) => name === selector,
    ({ index }) => String(index) === selector,
    ({ fingerprint }) => selector.length >= SHORTEST_PREFIX && fingerprint.startsWith(selector.toLowerCase()),
  ];
  const [byName = [], byIndex = [], byFingerprint = []] = ways.map((fits) => hooks.filter(fits));
  if (byName.length + byIndex.length > 0) return byName.length > 0 ? byName : byIndex;
  if (new Set(byFingerprint.map(({ fingerprint }) => fingerprint)).size > 1)
    throw new UsageError(`Several fingerprints start with "${selector}". Give more of it.`);
  if (byFingerprint.length > 0) return byFingerprint;
  const hint = didYouMean(
    selector,
    hooks.map(({ name }) => name),
  );
  throw new UsageError(
    `No hook has the name, index or fingerprint "${excerpt(selector, 80)}".${hint} "hookrail panel" lists them.`,
  );
}
