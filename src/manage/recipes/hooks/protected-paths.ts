import { relative, resolve } from "node:path";
import * as v from "valibot";
import type { HookEvent } from "../../../core/answer.ts";
import { expandGlob } from "../../../core/glob.ts";
import { isInside } from "../../../core/places.ts";
import { compilePathRule } from "../../../engine/conditions/path-rule.ts";
import type { Folders } from "../../../engine/conditions/rule.ts";
import type { HookHandlers } from "../../../handlers/module/define.ts";
import { isAmong } from "../../../shell/options.ts";
import type { SimpleCommand } from "../../../shell/simple-command.ts";
import { pathFrom, type Word } from "../../../shell/words.ts";
import { writtenPaths } from "../../../shell/writes.ts";
import { checkOptions, foldersOf, patternList, readShellCall } from "./shared.ts";

/** Patterns are written as in .gitignore. `~/` is the home folder, and `//` the root of the disk. */
export interface ProtectedPathsOptions {
  /** Neither read nor changed. */
  secret?: string[];
  readOnly?: string[];
  /** Paths that neither list applies to. */
  except?: string[];
}

interface Access {
  path: string;
  kind: "read" | "change" | "remove";
}

const OPTIONS: v.GenericSchema<unknown, Required<ProtectedPathsOptions>> = v.strictObject({
  secret: patternList,
  readOnly: patternList,
  except: patternList,
});
const WRITING_TOOLS: string = "write_file replace notebook_edit MultiEdit";
const PATH_ARGUMENTS: readonly string[] = [
  "file_path",
  "notebook_path",
  "absolute_path",
  "path",
  "dir_path",
  "include",
  "include_pattern",
];
/** These may name a file without showing what is in it. */
const OPENS_NOTHING: string = "echo printf ls test [ stat which basename dirname cd";

function namedPaths({ program, words, redirects, dir }: SimpleCommand): Word[] {
  const inputs = redirects.filter(({ operator }) => operator === "<").map(({ target }) => target);
  const args = isAmong(program, OPENS_NOTHING) ? [] : words.slice(1);
  // As in --env-file=.env and curl's @.env.
  return [...inputs, ...args].map((word) => ({
    ...word,
    text: pathFrom(dir ?? "", word.text.replace(/^(-*[\w-]+=)?@?/, "")),
  }));
}

function shellAccesses(commands: readonly SimpleCommand[], { cwd }: Folders): Access[] {
  const expanded = ({ text, glob }: Word): string[] => (glob ? [text, ...expandGlob(text, cwd)] : [text]);
  return commands.flatMap((command): Access[] => {
    const kind = isAmong(command.program, "rm") ? "remove" : "change";
    return [
      ...writtenPaths(command)
        .flatMap(expanded)
        .map((path): Access => ({ path, kind })),
      ...namedPaths(command)
        .flatMap(expanded)
        .map((path): Access => ({ path, kind: "read" })),
    ];
  });
}

function accessesOf(event: HookEvent<"BeforeTool">): { accesses: Access[]; folders: Folders } {
  if (isAmong(event.tool_name, "run_shell_command monitor")) {
    const { commands, folders } = readShellCall(event);
    return { accesses: shellAccesses(commands, folders), folders };
  }
  // An unknown tool, such as an MCP server's, is taken at its name.
  const changes = isAmong(event.tool_name, WRITING_TOOLS) || /_(write|edit|create|move|delete)/.test(event.tool_name);
  const paths = PATH_ARGUMENTS.flatMap((key) => event.tool_input[key]).filter((path) => typeof path === "string");
  return {
    accesses: paths.map((path) => ({ path, kind: changes ? "change" : "read" })),
    folders: foldersOf(event.cwd),
  };
}

function compileList(patterns: readonly string[]): (access: Access, folders: Folders) => string | undefined {
  const rules = patterns.map((pattern) => ({ pattern, fits: compilePathRule(pattern) }));
  // Removing a folder removes the protected paths in it.
  const liesIn = (pattern: string, path: string, { projectDir, cwd }: Folders): boolean =>
    /^\/?[^~/*][^*]*\/./.test(pattern) && isInside(resolve(cwd, path), resolve(projectDir, pattern.replace(/^\//, "")));
  return ({ path, kind }, folders) =>
    rules.find(({ pattern, fits }) => fits(path, folders) || (kind === "remove" && liesIn(pattern, path, folders)))
      ?.pattern;
}

/** Keeps the file tools, and the shell commands that name a path, away from some files. */
export function protectedPaths(options: ProtectedPathsOptions): HookHandlers {
  const lists = checkOptions("protectedPaths", OPTIONS, options);
  const [secret, readOnly, except] = [
    compileList(lists.secret),
    compileList(lists.readOnly),
    compileList(lists.except),
  ];
  return {
    BeforeTool(event) {
      const { accesses, folders } = accessesOf(event);
      for (const access of accesses) {
        const hidden = secret(access, folders);
        const pattern = hidden ?? (access.kind === "read" ? undefined : readOnly(access, folders));
        if (pattern === undefined || except({ ...access, kind: "read" }, folders)) continue;
        const path = relative(folders.projectDir, resolve(folders.cwd, access.path)) || ".";
        const rule = hidden ? "must not be read or changed" : "must not be changed";
        return { decision: "deny", reason: `${path} is protected: "${pattern}" ${rule}.` };
      }
    },
  };
}
