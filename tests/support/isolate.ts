// Runs before every test file, so that no test can see this machine's agent settings or credentials.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const KEPT = /^(PATH|TMPDIR|LANG|CI|NODE_ENV|VITEST.*|HOOKRAIL_TEST_.*)$/;
for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];

const home = mkdtempSync(join(tmpdir(), "hookrail-home-"));
Object.assign(process.env, { HOME: home, HOOKRAIL_SYSTEM_DIR: join(home, "etc") });
afterAll(() => rmSync(home, { recursive: true, force: true }));
