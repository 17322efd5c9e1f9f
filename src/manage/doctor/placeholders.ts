// Placeholders that work here, for any path, but not when the vendor's own CLI runs the hook; and those that nobody sets.
import type { Diagnostic } from "../../core/diagnostic.ts";
import { DIALECTS, PROTOCOLS } from "../../dialects/index.ts";
import { isWindowsShell } from "../../shell/windows.ts";
import { type Patient, warning } from "./finding.ts";

interface Use {
  name: string;
  braced: boolean;
  /** The value of an assignment is not split at spaces. */
  assigned: boolean;
  quotes: "none" | "single" | "double";
}

/** An escape, a quote, a substitution's either end, or a reference. */
const TOKEN: RegExp = /\\[\s\S]|["']|\$\(|\)|(?<=(?:^|[\s;(])\w{1,40}(=)|)\$(\{?)(\w+)/g;

function usesIn(line: string): Use[] {
  const uses: Use[] = [];
  const outer: Use["quotes"][] = [];
  let quotes: Use["quotes"] = "none";
  for (const [token, assigned, brace, name] of line.matchAll(TOKEN)) {
    if (name) uses.push({ name, braced: brace === "{", assigned: assigned === "=", quotes });
    else if (quotes === "single") quotes = token.endsWith("'") ? "none" : quotes;
    else if (token === '"') quotes = quotes === "none" ? "double" : "none";
    else if (token === "'" && quotes === "none") quotes = "single";
    else if (token === "$(") {
      outer.push(quotes);
      quotes = "none";
    } else if (token === ")" && quotes === "none") quotes = outer.pop() ?? quotes;
  }
  return uses;
}

function problemWith({ name, braced, assigned, quotes }: Use, { hook }: Patient, line: string): string | undefined {
  const { title } = DIALECTS[hook.dialect];
  const written = braced ? `\${${name}}` : `$${name}`;
  if (!Object.hasOwn(hook.paths, name)) return undefined;
  const pastes = hook.handler.type === "command" && hook.handler.quotedPlaceholders;
  if (pastes && !braced && name.endsWith("_DIR")) {
    if (quotes === "none") return undefined;
    return `${title} puts its own quotes around ${written}, so inside yours a path with a space breaks there. Write it without quotes, or as "\${${name}}".`;
  }
  if (quotes === "none" && !assigned)
    return `${written} is not quoted, so in ${title} a path with a space breaks the command. Put it in double quotes.`;
  // An inner shell expands what the outer one left alone.
  if (quotes === "single" && !pastes && !/\s-\w*c\s|\b(eval|trap)\s/.test(line)) {
    return `${written} is in single quotes, so it is not filled in. Use double quotes.`;
  }
  return undefined;
}

export function examinePlaceholders(patient: Patient): Diagnostic[] {
  const { hook, env } = patient;
  const { handler } = hook;
  if (handler.type !== "command" || handler.args || isWindowsShell(handler.shell ?? "")) return [];
  const anyVendors = [
    ...[...PROTOCOLS.values()].flatMap(({ projectVariables }) => projectVariables),
    ...Object.values(DIALECTS).flatMap(({ extensionVariables }) => extensionVariables),
  ];
  return usesIn(handler.command).flatMap((use) => {
    const { name } = use;
    const isSet = [hook.paths, handler.env, env].some((variables) => Object.hasOwn(variables, name));
    if (!isSet && anyVendors.includes(name) && !new RegExp(`\\b${name}(:?[-=+]|=)`).test(handler.command)) {
      const message = `$${name} is not set for this hook, so it will be empty. The paths that it gets are ${Object.keys(hook.paths).join(", ")}.`;
      return warning(hook, "command", "unset-placeholder", message);
    }
    // Only we run our own files.
    const problem = hook.dialect === "hookrail" ? undefined : problemWith(use, patient, handler.command);
    return problem ? warning(hook, "command", "fragile-placeholder", problem) : [];
  });
}
