import type { GlobOptions } from "tinyglobby";
import { requirePackage } from "./places.ts";

/** The absolute paths that a shell pattern stands for. */
export function findFiles(pattern: string, cwd: string, options: Omit<GlobOptions, "patterns">): string[] {
  const { globSync } = requirePackage("tinyglobby") as typeof import("tinyglobby");
  return globSync(pattern, { cwd, absolute: true, dot: true, expandDirectories: false, ...options });
}
