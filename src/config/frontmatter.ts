import type * as Yaml from "js-yaml";
import type { Located } from "../core/document.ts";
import { messageOf } from "../core/errors.ts";
import { requirePackage } from "../core/places.ts";
import { UnreadableFile } from "./text-file.ts";
import { TreeBuilder } from "./tree-builder.ts";

export const FRONTMATTER: RegExp = /^\s*---[ \t]*\r?\n([\s\S]*?)(?:\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)|$)/;
/** A key at the margin, with the lines that belong to it. */
export const TOP_LEVEL_ENTRY: RegExp = /^[^\s#\-\]}].*(?:\r?\n(?:[ \t#\-\]}].*)?(?=\r?\n|$))*/gm;

// Hand-written descriptions often are not valid YAML. Blanking all that we do not read spares the hooks, and keeps offsets.
function onlyNameAndHooks(text: string): string | undefined {
  const frontmatter = FRONTMATTER.exec(text)?.[0];
  if (frontmatter === undefined || !/^["']?hooks["']?[ \t]*:/m.test(frontmatter)) return undefined;
  const blank = (part: string): string => part.replace(/[^\r\n]/g, " ");
  return frontmatter
    .replace(/^[ \t]*(---|\.\.\.)[ \t]*$/gm, (line) =>
      line.startsWith("-") || line.startsWith(".") ? blank(line) : line,
    )
    .replace(TOP_LEVEL_ENTRY, (entry) => (/^["']?(hooks|name)["']?[ \t]*:/.test(entry) ? entry : blank(entry)));
}

function buildTree(yaml: typeof Yaml, source: string): Located | undefined {
  const { EVENT_ID, SCALAR_STYLE } = yaml;
  const tree = new TreeBuilder();
  for (const event of yaml.parseEvents(source, {})) {
    if (event.type === EVENT_ID.MAPPING) tree.begin("object", event.start);
    else if (event.type === EVENT_ID.SEQUENCE) tree.begin("list", event.start);
    else if (event.type === EVENT_ID.POP) tree.end();
    else if (event.type === EVENT_ID.ALIAS)
      throw new UnreadableFile(
        "YAML aliases are not read in hooks. Write the value out, or quote it.",
        event.anchorStart,
      );
    else if (event.type === EVENT_ID.SCALAR) {
      const text = yaml.getScalarValue(source, event);
      const offset = Math.max(event.valueStart, 0);
      const typed = event.style === SCALAR_STYLE.PLAIN && /^([\w.+-]+|~)$/.test(text) && text !== "-";
      if (tree.expectsKey) tree.key(text, offset);
      else tree.add({ value: typed ? yaml.load(text) : event.valueStart < 0 ? null : text, offset });
    }
  }
  return tree.root;
}

/** The `name` and `hooks` of a Markdown file's frontmatter. Undefined if it declares no hooks. Throws UnreadableFile. */
export function parseFrontmatter(text: string): Located | undefined {
  const source = onlyNameAndHooks(text);
  if (source === undefined) return undefined;
  const yaml = requirePackage("js-yaml") as typeof Yaml;
  try {
    return buildTree(yaml, source);
  } catch (error) {
    if (error instanceof UnreadableFile) throw error;
    if (error instanceof yaml.YAMLException)
      throw new UnreadableFile(`Its YAML is broken: ${error.reason}.`, error.mark?.position);
    throw new UnreadableFile(`Its YAML is broken: ${messageOf(error)}.`);
  }
}
