// The built-in rules of the dangerous-commands recipe.
import { tmpdir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { isInside } from "../../../core/places.ts";
import type { Folders } from "../../../engine/conditions/rule.ts";
import { interpreterOf } from "../../../shell/interpreters.ts";
import { type Arguments, hasOption, isAmong, readArguments, readMixedArguments } from "../../../shell/options.ts";
import type { SimpleCommand } from "../../../shell/simple-command.ts";
import type { Word } from "../../../shell/words.ts";
import { writtenPaths } from "../../../shell/writes.ts";

export interface Danger {
  decision: "deny" | "ask";
  /** Completes the sentence "This command ...". */
  because: string;
  applies(command: SimpleCommand, folders: Folders): boolean;
}

const FROM_STDIN: Word = { text: "-", known: false, glob: false };
const DISK: RegExp = /^\/dev\/([shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/)/;
const FIND_FILTER: RegExp = /^-(i?name|i?path|i?regex|[acm](time|min)|newer|size|empty|user)$/;

/** The absolute path, with `x/*` as `x`. Undefined if only the running shell knows it. */
function reachOf(word: Word, { dir }: SimpleCommand, { cwd }: Folders): string | undefined {
  if (!word.known || (dir === undefined && !word.text.startsWith("/"))) return undefined;
  const path = resolve(cwd, dir ?? "", word.text);
  return word.glob && /^\.?\*+$/.test(basename(path)) ? dirname(path) : path;
}

function isVital(path: string, { projectDir, home }: Folders): boolean {
  const topLevel = dirname(dirname(path)) === dirname(path);
  return topLevel || isInside(path, projectDir) || isInside(path, home) || path === resolve(projectDir, ".git");
}

function removedTrees(command: SimpleCommand, folders: Folders): (string | undefined)[] {
  const args = command.words.slice(1);
  let trees: Word[] = [];
  if (command.program === "rm") {
    const read = readMixedArguments(args);
    if (hasOption(read, "-r -R --recursive")) trees = command.open ? [...read.operands, FROM_STDIN] : read.operands;
  } else if (command.program === "find" && !args.some(({ text }) => FIND_FILTER.test(text))) {
    const end = args.findIndex(({ text }) => /^(-[a-z]|[(!])/.test(text));
    if (args.some(({ text }) => isAmong(text, "-delete rm"))) trees = args.slice(0, end);
  }
  // `find -exec rm -r {}` is judged by where find looks.
  return trees.filter(({ text }) => text !== "{}" && text !== "").map((word) => reachOf(word, command, folders));
}

function git({ program, words }: SimpleCommand, subcommands: string): Arguments | undefined {
  if (program !== "git") return undefined;
  const [subcommand, ...rest] = readArguments(words.slice(1), "-C -c --git-dir --work-tree --namespace").operands;
  return isAmong(subcommand?.text ?? "", subcommands) ? readMixedArguments(rest, "-e -o -b -B -c -s") : undefined;
}

function discardsWork(command: SimpleCommand): boolean {
  const [reset, clean, checkout, stash] = ["reset", "clean", "checkout restore switch", "stash"].map((names) =>
    git(command, names),
  );
  if (reset) return hasOption(reset, "--hard");
  if (clean) return hasOption(clean, "-f --force") && !hasOption(clean, "-n --dry-run");
  if (stash) return stash.operands[0]?.text === "clear";
  if (!checkout || (hasOption(checkout, "--staged -S") && !hasOption(checkout, "--worktree -W"))) return false;
  return (
    hasOption(checkout, "-f --force --discard-changes") ||
    checkout.operands.some(({ text }) => isAmong(text, ". ./ :/ *"))
  );
}

export const DANGERS = {
  "delete-everything": {
    decision: "deny",
    because: "deletes the project, its history, the home folder or a system folder",
    applies: (command, folders) => removedTrees(command, folders).some((path) => path && isVital(path, folders)),
  },
  "delete-elsewhere": {
    decision: "ask",
    because: "deletes a folder that may lie outside the project",
    applies: (command, folders) =>
      removedTrees(command, folders).some(
        (path) => !path || ![folders.projectDir, tmpdir(), "/tmp"].some((dir) => isInside(dir, path)),
      ),
  },
  "discard-work": { decision: "deny", because: "throws away work that is not committed", applies: discardsWork },
  "force-push": {
    decision: "deny",
    because: "overwrites a remote's history. --force-with-lease is the careful way",
    applies: (command) => {
      const push = git(command, "push");
      return (
        !!push && (hasOption(push, "-f --force --mirror") || push.operands.some(({ text }) => text.startsWith("+")))
      );
    },
  },
  "overwrite-disk": {
    decision: "deny",
    because: "overwrites a disk",
    applies: (command) =>
      /^(mkfs(\..+)?|wipefs|blkdiscard)$/.test(command.program) ||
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
      return paths.some((path) => path && !isInside(folders.projectDir, path) && isVital(path, folders));
    },
  },
  "run-download": {
    decision: "deny",
    because: "runs code straight from the network. Download it, and read it first",
    applies: ({ program, words, fedBy }) => {
      const interpreter = interpreterOf(program);
      if (!(interpreter && !interpreter.noOperand) && !isAmong(program, "eval source .")) return false;
      const { options, operands } = readArguments(words.slice(1));
      const [code] = operands;
      const fromStdin =
        !code || code.text === "-" || (options.some(({ name }) => name === "-s") && !interpreter?.inline);
      return (
        (fromStdin || /^([$<]\(|`)/.test(code.text)) && fedBy.some((feeder) => isAmong(feeder.program, "curl wget"))
      );
    },
  },
  "power-off": {
    decision: "deny",
    because: "shuts the machine down",
    applies: ({ program, words }) =>
      isAmong(program === "systemctl" ? (words[1]?.text ?? "") : program, "shutdown reboot halt poweroff"),
  },
} satisfies Record<string, Danger>;
