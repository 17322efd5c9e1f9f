import { UsageError } from "./core/errors.ts";
import type { Hooks, LoadOptions } from "./engine/api.ts";
import { Catalog, type CatalogOptions } from "./engine/catalog.ts";
import { Engine } from "./engine/engine.ts";
import { grantProject, projectGrant } from "./engine/grant-trust.ts";
import { Runtime } from "./engine/runtime.ts";
import { openJournal } from "./journal/index.ts";

function trustAllIfAsked(catalog: Catalog): void {
  const grant = catalog.trustsAll.length > 0 ? projectGrant(catalog, catalog.trustsAll) : undefined;
  try {
    if (grant?.files.length) grantProject(catalog, grant);
  } catch (error) {
    // The hooks run all the same; only the saving is lost.
    if (!(error instanceof UsageError)) throw error;
  }
}

export function createEngine(options: CatalogOptions, shared?: Runtime): Engine {
  const catalog = new Catalog(options);
  trustAllIfAsked(catalog);
  const runtime =
    shared ??
    new Runtime({ standbys: options.standbys ?? true, model: options.model, journal: options.journal ?? true });
  return new Engine(catalog, runtime, runtime.options.journal ? openJournal(catalog.env) : undefined);
}

/** Reads the settings of a project, its user and the system. Runs nothing. Rejects only for mistakes in `options`. */
export async function loadHooks(options: LoadOptions = {}): Promise<Hooks> {
  return createEngine(options);
}
