import { constants } from "node:fs";
import { delimiter, isAbsolute, sep } from "node:path";
import { allows, statOf } from "../core/files.ts";

/** Unlike `path.resolve`, leaves `..` to the system, which follows symbolic links first. */
export function pathFrom(cwd: string, path: string): string {
  return isAbsolute(path) ? path : `${cwd}${sep}${path}`;
}

/** The file that a shell would start for this name. Every path that was looked at is added to `consulted`. */
export function findProgram(
  name: string,
  searchPath: string | undefined,
  cwd: string,
  consulted: string[] = [],
): string | undefined {
  const isPath = name.includes("/") || name.includes(sep);
  const places = isPath ? [name] : (searchPath?.split(delimiter) ?? []).map((dir) => `${dir || "."}${sep}${name}`);
  return places.find((place) => {
    const path = pathFrom(cwd, place);
    consulted.push(path);
    return statOf(path)?.isFile() && allows(path, constants.X_OK);
  });
}
