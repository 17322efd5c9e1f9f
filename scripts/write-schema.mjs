// Writes the JSON Schema of our settings file, from the schemas that the parser checks. Runs after tsc.
import { writeFileSync } from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { GroupsSchema, HandlerSchema, SettingsSchema } from "../dist/lib/dialects/hookrail/settings-schema.js";

const { $schema, ...body } = toJsonSchema(SettingsSchema, {
  definitions: { groups: GroupsSchema, handler: HandlerSchema },
});
// The last two tell editors that the file is read leniently.
const schema = { $schema, title: "hookrail settings", allowComments: true, allowTrailingCommas: true, ...body };
writeFileSync(new URL("../dist/settings.schema.json", import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
