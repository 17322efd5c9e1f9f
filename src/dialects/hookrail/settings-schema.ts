// Our settings file as one schema, for editors. It is assembled from the pieces that the parser checks.
import * as v from "valibot";
import {
  fieldsOfType,
  GROUP_SCHEMAS,
  HANDLER_SCHEMAS,
  type HandlerType,
  OPTION_SCHEMAS,
  TYPE_FIELDS,
} from "../schema.ts";
import { hookrail } from "./index.ts";

type Entries = Record<string, v.GenericSchema>;

function optionalEntries(entries: Entries): Entries {
  return Object.fromEntries(Object.entries(entries).map(([key, schema]) => [key, v.optional(schema)]));
}

function handlerSchema(type: HandlerType): v.GenericSchema {
  const [required] = TYPE_FIELDS[type];
  const fields = optionalEntries(
    Object.fromEntries(fieldsOfType(type).map((field) => [field, HANDLER_SCHEMAS[field]])),
  );
  return v.strictObject({ type: v.literal(type), ...fields, [required]: HANDLER_SCHEMAS[required] });
}

/** Objects within objects, from dotted paths. */
function nested(leaves: readonly (readonly [string[], v.GenericSchema])[]): v.GenericSchema {
  const entries: Entries = {};
  for (const [[key = "", ...rest], schema] of leaves) {
    const below = (): typeof leaves =>
      leaves.filter(([path]) => path[0] === key).map(([path, leaf]) => [path.slice(1), leaf]);
    entries[key] ??= rest.length === 0 ? schema : nested(below());
  }
  return v.strictObject(optionalEntries(entries));
}

export const HandlerSchema: v.GenericSchema = v.union((Object.keys(TYPE_FIELDS) as HandlerType[]).map(handlerSchema));
export const GroupsSchema: v.GenericSchema = v.array(
  v.strictObject({ ...optionalEntries(GROUP_SCHEMAS), hooks: v.array(HandlerSchema) }),
);

const [format] = hookrail.formats;

export const SettingsSchema: v.GenericSchema = nested([
  [["$schema"], v.string()],
  [["version"], v.literal(1)],
  ...Object.entries(format.options).map(([path, name]) => [path.split("."), OPTION_SCHEMAS[name]] as const),
  ...format.protocols.flatMap(({ events }) =>
    Object.keys(events).map((event): [string[], v.GenericSchema] => [["hooks", event], GroupsSchema]),
  ),
]);
