// The built-in rules of the dangerous-commands recipe.
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import { withAncestors } from "../../../core/ancestors.ts";
import { compileShellGlob } from "../../../core/glob.ts";
import { isInside } from "../../../core/places.ts";
import type { Folders } from "../../../engine/conditions/rule.ts";
import { gitArguments } from "../../../shell/git.ts";
import { interpreterOf } from "../../../shell/interpreters.ts";
import { hasOption, isAmong, optionValues, readArguments, readMixedArguments } from "../../../shell/options.ts";
import type { SimpleCommand } from "../../../shell/simple-command.ts";
import type { Word } from "../../../shell/words.ts";
import { writtenPaths } from "../../../shell/writes.ts";
import { type Reach, reachOf, removalsOf } from "./removals.ts";

export interface Danger {
  decision: "deny" | "ask";
  /** Completes the sentence "This command ...". */
  because: string;
  applies(command: SimpleCommand, folders: Folders): boolean;
}

const DISK: RegExp = /^\/dev\/([shv]d[a-z]|xvd|nvme|mmcblk|md\d|dm-|r?disk|mapper\/)/;

function isVital({ path, glob }: Reach, { projectDir, home }: Folders): boolean {
  if (path === undefined) return false;
  const topLevel = dirname(dirname(path)) === dirname(path);
  const history = [".git", ".git/objects", ".git/refs"].map((name) => resolve(projectDir, name));
  const vital = [...withAncestors(projectDir), ...withAncestors(home), ...history];
  return topLevel || vital.some(glob ? compileShellGlob(path) : (each) => each === path);
}

function discardsWork(command: SimpleCommand, folders: Folders): boolean {
  const [reset, clean, checkout, stash, rm] = ["reset", "clean", "checkout restore switch", "stash", "rm"].map(
    (names) => gitArguments(command, names),
  );
  const isEverything = (word: Word): boolean => {
    const { path } = reachOf(word, command, folders);
    return isAmong(word.text, ". ./ :/ *") || (path !== undefined && isInside(path, folders.projectDir));
  };
  if (rm)
    return hasOption(rm, "-f --force") && !hasOption(rm, "--cached -n --dry-run") && rm.operands.some(isEverything);
  if (reset) return hasOption(reset, "--hard");
  if (clean) return hasOption(clean, "-f --force") && !hasOption(clean, "-n --dry-run");
  if (stash) return stash.operands[0]?.text === "clear";
  if (!checkout || (hasOption(checkout, "--staged -S") && !hasOption(checkout, "--worktree -W"))) return false;
  return hasOption(checkout, "-f --force --discard-changes") || checkout.operands.some(isEverything);
}

export const DANGERS = {
  "delete-everything": {
    decision: "deny",
    because: "deletes the project, its history, the home folder or a system folder",
    applies: (command, folders) =>
      removalsOf(command, folders).some((removal) => removal.whole && isVital(removal, folders)),
  },
  "delete-elsewhere": {
    decision: "ask",
    because: "deletes something that may lie outside the project",
    applies: (command, folders) =>
      removalsOf(command, folders).some(
        ({ path }) => !path || ![folders.projectDir, tmpdir(), "/tmp"].some((dir) => isInside(dir, path)),
      ),
  },
  "discard-work": { decision: "deny", because: "throws away work that is not committed", applies: discardsWork },
  "force-push": {
    decision: "deny",
    because: "overwrites a remote's history. --force-with-lease is the careful way",
    applies: (command) => {
      const push = gitArguments(command, "push");
      return (
        !!push &&
        !hasOption(push, "-n --dry-run") &&
        (hasOption(push, "-f --force --mirror") || push.operands.some(({ text }) => text.startsWith("+")))
      );
    },
  },
  "overwrite-disk": {
    decision: "deny",
    because: "overwrites a disk",
    applies: (command) =>
      /^(mkfs(\..+)?|mke2fs|wipefs|blkdiscard)$/.test(command.program) ||
      writtenPaths(command).some(({ text }) => DISK.test(text)),
  },
  "system-permissions": {
    decision: "deny",
    because: "changes the owner or mode of the whole home folder or of a system folder",
    applies: (command, folders) => {
      if (!isAmong(command.program, "chmod chown chgrp")) return false;
      const read = readMixedArguments(command.words.slice(1));
      const paths = hasOption(read, "-R --recursive")
        ? read.operands.map((word) => reachOf(word, command, folders))
        : [];
      return paths.some((reach) => reach.path && !isInside(folders.projectDir, reach.path) && isVital(reach, folders));
    },
  },
  "run-download": {
    decision: "deny",
    because: "runs code straight from the network. Download it, and read it first",
    applies: ({ program, words, fedBy }) => {
      const interpreter = interpreterOf(program);
      if (!(interpreter && !interpreter.noOperand) && !isAmong(program, "eval source .")) return false;
      const given = `${interpreter?.inline ?? ""} ${interpreter?.module ?? ""}`;
      const read = readArguments(words.slice(1), `${given} ${interpreter?.valued ?? ""}`);
      const [code] = [...optionValues(read, given), ...read.operands];
      const fromStdin = !code || isAmong(code.text, "- /dev/stdin") || (hasOption(read, "-s") && !interpreter?.inline);
      return (
        (fromStdin || /^([$<]\(|`)/.test(code.text)) && fedBy.some((feeder) => isAmong(feeder.program, "curl wget"))
      );
    },
  },
  "power-off": {
    decision: "deny",
    because: "shuts the machine down",
    applies: ({ program, words }) => {
      const action = readArguments(words.slice(1)).operands[0]?.text ?? "";
      if (isAmong(program, "init telinit")) return isAmong(action, "0 6");
      return isAmong(program === "systemctl" ? action : program, "shutdown reboot halt poweroff");
    },
  },
} satisfies Record<string, Danger>;
