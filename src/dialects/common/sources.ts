import { basename, join, resolve } from "node:path";
import type { Scope } from "../../core/hook.ts";
import { asObject } from "../../core/json.ts";
import { isInside } from "../../core/places.ts";
import type { Format, Places, Source } from "../dialect.ts";

export function settingsFile(file: string, scope: Scope, format: Format, rank: number): Source {
  return { file, scope, fromProject: scope === "project", format, rank };
}

/** Links can make a tree of folders endless. */
const MOST_AGENT_FOLDERS: number = 500;

function agentFiles(places: Places, root: string, nested: boolean): string[] {
  const [folders, files]: [string[], string[]] = [[root], []];
  // A loop over a list also visits what is added to it meanwhile.
  for (const folder of folders) {
    for (const name of places.list(folder)) {
      if (name.endsWith(".md")) files.push(join(folder, name));
      else if (nested && !/^\.|^node_modules$/.test(name) && folders.length < MOST_AGENT_FOLDERS)
        folders.push(join(folder, name));
    }
  }
  return files;
}

/** The agents and skills in a vendor's folder. Their hooks stand in YAML frontmatter. */
export function frontmatterFiles(
  places: Places,
  dir: string,
  scope: Scope,
  formats: { agent: Format; skill: Format; nestedAgents?: boolean },
): Source[] {
  return [
    ...agentFiles(places, join(dir, "agents"), formats.nestedAgents ?? false).map(
      (file): Source => ({
        ...settingsFile(file, scope, formats.agent, 0),
        owner: { kind: "agent", name: basename(file, ".md") },
      }),
    ),
    ...places.list(join(dir, "skills")).map(
      (name): Source => ({
        ...settingsFile(join(dir, "skills", name, "SKILL.md"), scope, formats.skill, 0),
        owner: { kind: "skill", name },
        paths: { QWEN_SKILL_ROOT: join(dir, "skills", name), CLAUDE_SKILL_DIR: join(dir, "skills", name) },
      }),
    ),
  ];
}

export interface Extension {
  id: string;
  dir: string;
  fromProject: boolean;
  /** The first of these that exists is its manifest. */
  manifests: readonly string[];
  /** Whether the hooks that a manifest declares take the place of hooks/hooks.json. Otherwise they add to it. */
  manifestReplaces?: boolean;
  paths: Readonly<Record<string, string>>;
}

/** A manifest's `hooks` is inline, a path, or a list of those. hooks/hooks.json needs no mention. */
export function extensionFiles(places: Places, extension: Extension, format: Format): Source[] {
  const { id, dir, fromProject, paths } = extension;
  const source = (file: string, mayBeBare: boolean): Source => ({
    file,
    scope: "extension",
    fromProject,
    format: { ...format, options: {}, mayBeBare },
    rank: 0,
    extension: id,
    paths,
  });
  const manifest = extension.manifests.map((name) => join(dir, name)).find(places.exists);
  const content = manifest === undefined ? {} : asObject(places.json(manifest));
  const declared: unknown[] = [content?.hooks ?? []].flat();
  const files = declared.filter((item) => typeof item === "string").map((path) => resolve(dir, path));
  const inline = files.length < declared.length;
  const usual =
    extension.manifestReplaces && (inline || files.some(places.exists)) ? [] : [join(dir, "hooks", "hooks.json")];
  return [
    // A broken manifest may have held hooks.
    ...(manifest !== undefined && (!content || inline) ? [source(manifest, false)] : []),
    ...[...new Set([...files, ...usual])].map((file) => ({ ...source(file, true), declared: files.includes(file) })),
  ];
}

export function sameValue(names: readonly string[], value: string): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, value]));
}

// Each override is a folder, with `*` for all below it and `!` to switch off. The last one that fits wins.
function isSwitchedOff(enablement: unknown, name: string, projectDir: string): boolean {
  const overrides = asObject(asObject(enablement)?.[name])?.overrides;
  const fits = (rule: string): boolean => {
    const dir = rule.replace(/^!|\*$/g, "") || "/";
    return rule.endsWith("*") ? isInside(dir, projectDir) : resolve(dir) === projectDir;
  };
  const rules = Array.isArray(overrides) ? overrides.filter((rule: unknown) => typeof rule === "string") : [];
  return rules.findLast(fits)?.startsWith("!") ?? false;
}

/** The active extensions under a vendor's folder, laid out as Gemini CLI and its relatives do. */
export function geminiStyleExtensions(
  places: Places,
  root: { dir: string; fromProject: boolean },
  layout: Pick<Extension, "manifests" | "manifestReplaces"> & { variables: readonly string[]; format: Format },
): Source[] {
  const parent = join(root.dir, "extensions");
  const names = places.list(parent).filter((name) => !name.endsWith(".json"));
  const enablement =
    names.length > 0 && !root.fromProject ? places.json(join(parent, "extension-enablement.json")) : undefined;
  return names
    .filter((id) => !isSwitchedOff(enablement, id, places.projectDir))
    .flatMap((id) => {
      const dir = join(parent, id);
      const paths = { ...sameValue(layout.variables, dir), workspacePath: places.projectDir };
      return extensionFiles(places, { ...layout, id, dir, fromProject: root.fromProject, paths }, layout.format);
    });
}
