import { basename, dirname, resolve } from "node:path";
import { resolveProject } from "../config/project-root.ts";
import { readSettingsFile } from "../config/settings-file.ts";
import { type Located, membersAt } from "../core/document.ts";
import { UsageError } from "../core/errors.ts";
import type { DialectName } from "../core/hook.ts";
import { sameValue } from "../dialects/common/sources.ts";
import type { Source } from "../dialects/dialect.ts";
import { DIALECTS } from "../dialects/index.ts";
import type { Inspection, LoadOptions } from "../engine/api.ts";
import { Catalog } from "../engine/catalog.ts";
import { inspect, loadDiagnostics } from "../engine/inspect.ts";

/** Reads one file of any name as a project's settings, or as a plugin's or extension's hooks. */
export function inspectFile(path: string, name: DialectName, options: LoadOptions): Inspection {
  const file = resolve(path);
  const dialect = DIALECTS[name];
  const projectDir = resolveProject(options.projectDir);
  const extensionDir = basename(dirname(file)) === "hooks" ? dirname(dirname(file)) : dirname(file);
  const source: Source = {
    file,
    scope: "project",
    fromProject: true,
    format: dialect.formats[0],
    rank: 0,
    owner: file.endsWith(".md")
      ? { kind: basename(file) === "SKILL.md" ? "skill" : "agent", name: basename(file, ".md") }
      : undefined,
    paths: { ...sameValue(dialect.extensionVariables, extensionDir), workspacePath: projectDir },
  };
  const choose = (root: Located): Source => {
    const fitting = dialect.formats.find(
      ({ eventsAt = [], ignoreCase = false }) => membersAt(root, eventsAt, ignoreCase).length > 0,
    );
    const switchesOnly = membersAt(root, ["Hooks", "Enabled"], false).length > 0;
    return {
      ...source,
      format: switchesOnly
        ? source.format
        : (fitting ?? { ...(dialect.formats.at(-1) ?? source.format), mayBeBare: true }),
    };
  };
  const settings = readSettingsFile(source, dialect, projectDir, choose);
  if (!settings && !source.owner) throw new UsageError(`There is no file "${path}".`);
  const catalog = new Catalog(
    { ...options, projectDir, dialects: [name] },
    { files: settings ? [settings] : [], sources: [source], folders: [], alarms: [] },
  );
  return inspect(catalog, loadDiagnostics(catalog));
}
