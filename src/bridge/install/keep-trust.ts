import { Catalog } from "../../engine/catalog.ts";
import { grantOptions } from "../../engine/grant-trust.ts";
import type { Site } from "../layout.ts";

/** Turning Codely's hooks on changes an option. That is the user's own act, so options that were trusted stay so. */
export function keepingOptionsTrusted({ projectDir, env }: Site, change: () => void): void {
  const load = (): Catalog => new Catalog({ projectDir, env, dialects: ["codely"], ignoreTrustOverrides: true });
  const untrustedIn = (catalog: Catalog): Catalog["files"] =>
    catalog.files.filter(
      (file) => file.dialect === "codely" && file.source.fromProject && !catalog.standing().optionsTrusted(file),
    );
  const before = load();
  const wereTrusted = before.standing().trust.folderTrusted && untrustedIn(before).length === 0;
  change();
  if (!wereTrusted) return;
  const after = load();
  for (const file of untrustedIn(after)) grantOptions(after, file);
}
