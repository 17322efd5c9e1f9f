import { dirname } from "node:path";

/** The path itself, and each folder above it. */
export function withAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withAncestors(dirname(path))];
}
