import { type Located, membersAt } from "../core/document.ts";
import type { JsonObject } from "../core/json.ts";
import { didYouMean } from "../core/suggest.ts";
import { checkField, OPTION_SCHEMAS, type Options } from "../dialects/schema.ts";
import { type Reading, shown } from "./reading.ts";

/** Objects that hold nothing but our options, so that any other key in them is a mistake. */
const CLOSED_OBJECTS: readonly string[] = [
  "hooks.environmentSanitization",
  "hooksConfig",
  "security.environmentVariableRedaction",
];

function reportStrayKeys(root: Located, reading: Reading): void {
  const { options, ignoreCase = false } = reading.source.format;
  for (const parent of CLOSED_OBJECTS) {
    const known = Object.keys(options).flatMap((path) =>
      path.startsWith(`${parent}.`) ? path.slice(parent.length + 1) : [],
    );
    for (const { offset, node } of known.length > 0 ? membersAt(root, parent.split("."), ignoreCase) : []) {
      if (!node.members)
        reading.alarm("bad-option", offset, `"${parent}" must be an object with ${known.join(", ")}. It is ignored.`);
      for (const { key, offset } of node.members?.filter(({ key }) => !known.includes(key)) ?? []) {
        reading.report(
          "warning",
          "unknown-key",
          offset,
          `"${key}" is not an option, so it is ignored.${didYouMean(key, known) || ` Use ${known.join(", ")}.`}`,
        );
      }
    }
  }
}

export function readOptions(root: Located, reading: Reading): Options {
  const { format, fromProject } = reading.source;
  const options: JsonObject = {};
  for (const [path, name] of Object.entries(format.options)) {
    for (const { offset, node } of membersAt(root, path.split("."), format.ignoreCase ?? false)) {
      if (node.value === null) continue;
      const checked = checkField(OPTION_SCHEMAS[name], node.value);
      if ("problem" in checked) {
        reading.alarm(
          "bad-option",
          offset,
          `"${path}" ${checked.problem}, but is ${shown(node.value)}. It is ignored until that is fixed.`,
        );
      } else if (name === "allowPrivateNetworkHooks" && fromProject) {
        reading.report(
          "warning",
          "ignored-option",
          offset,
          `"${path}" never counts in a project's file. Move it to the user's or the system's settings.`,
        );
      } else {
        const earlier = options[name];
        options[name] = Array.isArray(earlier) ? earlier.concat(checked.value) : checked.value;
      }
    }
  }
  reportStrayKeys(root, reading);
  return { ...options, ...format.derivedOptions?.(root.value) };
}
