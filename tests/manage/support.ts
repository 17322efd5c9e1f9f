import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { BIN, command, type Scratch } from "../support/scratch.ts";

export const USER = "~/.hookrail/settings.json";
export const PROJECT = ".hookrail/settings.json";

/** A hook that appends its name to ~/ran. */
export const spy = (name: string, then = "true", fields = {}) =>
  command(`echo ${name} >> "$HOME/ran"; ${then}`, { name, ...fields });
export const ran = (t: Scratch) => (t.exists("~/ran") ? t.read("~/ran").trim().split("\n").sort() : []);

export async function json(t: Scratch, ...args: string[]) {
  return JSON.parse((await t.cli([...args, "--json"])).stdout);
}

/** A shell in the project, in a tmux server of the test's own, 80 columns by 24. */
export function terminal(t: Scratch, env = {}) {
  const options = { env: { ...t.env, ...env, LANG: "C.UTF-8" }, cwd: t.project, encoding: "utf8" } as const;
  const config = t.write("~/tmux.conf", "set -g status off\nset -s escape-time 0\n");
  const tmux = (...args: string[]) =>
    execFileSync("tmux", ["-u", "-S", join(t.root, "tmux"), "-f", config, ...args], options);
  t.write("~/bin/hookrail", `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  tmux("new-session", "-d", "-x", "80", "-y", "24", "env", "PS1=$ ", `PATH=${t.path("~/bin")}:${t.env.PATH}`, "sh");
  onTestFinished(() => void tmux("kill-server"));
  const screen = (...flags: string[]) => tmux("capture-pane", "-p", "-S", "-", ...flags);
  return {
    tmux,
    screen,
    keys: (...keys: string[]) => void tmux("send-keys", ...keys),
    /** Its exit code follows its output, as `ended 0`. */
    run: (line: string) => void tmux("send-keys", `${line}; echo "ended" $?`, "Enter"),
    /** Resolves to the screen, with its scrollback, once that holds the text. */
    shows: (text: string | RegExp) =>
      vi.waitFor(() => {
        const now = screen();
        expect(now).toMatch(text);
        return now;
      }, 30_000),
  };
}
