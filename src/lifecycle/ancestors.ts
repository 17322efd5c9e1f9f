import { dirname } from "node:path";

export function withAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withAncestors(dirname(path))];
}
