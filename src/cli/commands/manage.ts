import type { Command } from "commander";
import { WORKBENCH_COMMANDS } from "../../manage/commands/table.ts";
import { offer } from "../offer.ts";

export function register(program: Command): void {
  for (const command of WORKBENCH_COMMANDS) offer(program, command);
}
