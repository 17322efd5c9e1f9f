import { join } from "node:path";
import { codelyFormat, threeScopes } from "../codely/index.ts";
import { aliasProtocol } from "../codely/protocol.ts";
import { frontmatterFiles } from "../common/sources.ts";
import type { Dialect, Format } from "../dialect.ts";
import { hookrailProtocol, moduleProtocol } from "./protocol.ts";

const format: Format = {
  ...codelyFormat,
  protocols: [hookrailProtocol, aliasProtocol(hookrailProtocol)],
  moduleProtocol,
  options: { ...codelyFormat.options, disableAllHooks: "disableAllHooks" },
};
const frontmatter: Format = { ...format, options: {} };

export const hookrail: Dialect = {
  name: "hookrail",
  title: "hookrail",
  formats: [format],
  extensionVariables: [],
  enabledByDefault: true,
  keepsSecrets: false,
  projectCopyWins: true,
  sources: (places) => {
    const system = places.systemDir("hookrail", { darwin: "hookrail", win32: "C:\\ProgramData\\hookrail" });
    const formats = { agent: frontmatter, skill: frontmatter };
    return [
      ...threeScopes(places, { system, own: ".hookrail" }, format),
      ...frontmatterFiles(places, join(places.home, ".hookrail"), "user", formats),
      ...frontmatterFiles(places, join(places.projectDir, ".hookrail"), "project", formats),
    ];
  },
};
