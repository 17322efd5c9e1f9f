// `hookrail init` and `hookrail add`. Neither overwrites what the user wrote, nor trusts anything.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getNodeValue, type Node } from "jsonc-parser";
import { applyChanges, Draft, type FileChange } from "../../bridge/install/draft.ts";
import type { JsoncFile } from "../../bridge/install/jsonc-edit.ts";
import { resolveProject } from "../../config/project-root.ts";
import { asObject } from "../../core/json.ts";
import { type Environment, homeDir, packageDir } from "../../core/places.ts";
import { type Recipe, recipeNamed, recipeSource } from "./catalog.ts";

export interface SetupOptions {
  projectDir?: string;
  /** The user's own settings, which hold in every project, in place of the project's. */
  user?: boolean;
  env?: Environment;
}

export interface SetupResult {
  settings: string;
  needsTrust: boolean;
  /** Empty if everything was there already. */
  written: string[];
  /** What the user has yet to fill in. */
  todo: string[];
}

const SCHEMA_FILE: string = "settings.schema.json";
const FIRST_SETTINGS: string = `{
  "$schema": "./${SCHEMA_FILE}",
  // "hookrail add" lists ready hooks. "hookrail check" tells what is wrong with your own.
  "hooks": {}
}
`;

function placeOf({ projectDir: given, user, env = process.env }: SetupOptions): {
  projectDir: string;
  dir: string;
  own: boolean;
} {
  const projectDir = resolveProject(given);
  const own = Boolean(user) || projectDir === homeDir(env);
  return { projectDir, own, dir: join(own ? homeDir(env) : projectDir, ".hookrail") };
}

/** The schema is copied, since a path to the installed package would hold on this machine only. */
function schemaCopy(dir: string): FileChange[] {
  const [file, after] = [join(dir, SCHEMA_FILE), readFileSync(join(packageDir(), "dist", SCHEMA_FILE), "utf8")];
  const before = existsSync(file) ? readFileSync(file, "utf8") : undefined;
  return before === after ? [] : [{ file, before, after }];
}

function containerAt(settings: JsoncFile, path: readonly string[], type: "object" | "array"): Node {
  const found = settings.find(path);
  if (found?.type === type) return found;
  if (found) settings.refuse(found.offset, `"${path.join(".")}" must be ${type === "array" ? "a list" : "an object"}`);
  const parent = containerAt(settings, path.slice(0, -1), "object");
  settings.append(parent, type === "array" ? [] : {}, path.at(-1));
  return containerAt(settings, path, type);
}

function addEntries(settings: JsoncFile, { name, entries }: Recipe, path: string): void {
  for (const { event, matcher, fields } of entries) {
    const groups = containerAt(settings, ["hooks", event], "array");
    const handlers: unknown[] = getNodeValue(groups).flatMap((group: unknown) => asObject(group)?.hooks ?? []);
    if (handlers.some((handler) => asObject(handler)?.path === path)) continue;
    settings.append(groups, { matcher, hooks: [{ name, type: "module", path, ...fields }] });
  }
}

async function setUp(recipes: readonly Recipe[], options: SetupOptions): Promise<SetupResult> {
  const { projectDir, dir, own } = placeOf(options);
  const file = join(dir, "settings.json");
  const draft = new Draft();
  const settings = draft.open(file);
  const isNew = !existsSync(file);
  if (isNew) settings.text = FIRST_SETTINGS;
  const usesCopy = settings.find(["$schema"])?.value === `./${SCHEMA_FILE}`;
  const changes = usesCopy ? schemaCopy(dir) : [];
  const todo: string[] = [];
  for (const recipe of recipes) {
    const module = join(dir, "hooks", `${recipe.name}.mjs`);
    addEntries(settings, recipe, `${own ? "" : ".hookrail/"}hooks/${recipe.name}.mjs`);
    if (existsSync(module)) continue;
    const start = recipe.start(projectDir);
    changes.push({ file: module, after: recipeSource(recipe, start.options) });
    if (start.todo) todo.push(`${start.todo} in ${module}.`);
  }
  // The settings come last, so that they never name a file that is not there yet.
  changes.push(...draft.changes());
  applyChanges(changes, own);
  return { settings: file, needsTrust: !own, written: changes.map((change) => change.file), todo };
}

export function initSettings(options: SetupOptions): Promise<SetupResult> {
  return setUp([], options);
}

export async function addRecipes(names: readonly string[], options: SetupOptions): Promise<SetupResult> {
  return setUp([...new Set(names)].map(recipeNamed), options);
}
