import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import * as v from "valibot";
import { MASK, maskSecrets } from "../../../core/secrets.ts";
import type { HookHandlers } from "../../../handlers/module/define.ts";
import { checkOptions, mapStrings } from "./shared.ts";

export interface SecretMaskingOptions {
  /** Further shapes to mask. */
  patterns?: RegExp[];
}

const OPTIONS: v.GenericSchema<unknown, Required<SecretMaskingOptions>> = v.strictObject({
  patterns: v.optional(v.array(v.instance(RegExp)), []),
});
/** An image or other file in base64, which a chance match would corrupt. */
const ENCODED_FILE: RegExp = /^[A-Za-z\d+/]{4096}[A-Za-z\d+/]*=*$/;

/** Masks secrets in what tools return, before the model reads it. */
export function secretMasking(options: SecretMaskingOptions = {}): HookHandlers {
  const { patterns } = checkOptions("secretMasking", OPTIONS, options);
  const everywhere = patterns.map(({ source, flags }) => new RegExp(source, `${flags.replace(/[gy]/g, "")}g`));
  const mask = (text: string): string =>
    ENCODED_FILE.test(text)
      ? text
      : everywhere.reduce((rest, pattern) => rest.replace(pattern, MASK), maskSecrets(text, process.env));

  return {
    AfterTool({ tool_response }) {
      let changed = false;
      const masked = mapStrings(tool_response, (text) => {
        const result = mask(text);
        changed ||= result !== text;
        return result;
      });
      return changed ? { tool_response: masked } : undefined;
    },

    // A model that has read a masked file would write the masks back over the secrets.
    BeforeTool({ tool_input: { file_path, content }, cwd }) {
      if (typeof file_path !== "string" || typeof content !== "string" || !content.includes(MASK)) return;
      const path = resolve(cwd, file_path);
      const present = existsSync(path) ? readFileSync(path, "utf8") : "";
      if (mask(present) === present) return;
      const reason = `${file_path} holds secrets that were shown to you as ${MASK}, and this would overwrite them. Edit only the lines that must change.`;
      return { decision: "deny", reason };
    },
  };
}
