#!/usr/bin/env node
// Built as CommonJS. Hosts call `fire` for every event, so it has a bundle of its own and skips the argument parser.
import { loadBundle } from "./code-cache.ts";
import type * as Fire from "./fire.ts";
import type * as Main from "./main.ts";

const args: string[] = process.argv.slice(2);
const fire: unknown = args[0] === "fire" && loadBundle(`${__dirname}/fire.cjs`, require).exports;

if (!fire || !(fire as typeof Fire).fireIfPlain(args.slice(1)))
  void (require(`${__dirname}/main.cjs`) as typeof Main).runCli(args);
