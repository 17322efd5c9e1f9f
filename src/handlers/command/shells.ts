// How each shell is handed a command line.
import { win32 } from "node:path";
import type { Environment } from "../../core/places.ts";
import type { Invocation } from "../../process/child.ts";
import { findProgram } from "../../process/find-program.ts";
import {
  cmdPlaceholders,
  type Placeholders,
  powerShellPlaceholders,
  quotePlaceholders,
} from "../../shell/placeholders.ts";

export interface ShellCall extends Pick<Invocation, "program" | "args" | "verbatim"> {
  /** The line as the shell gets it, if the shell reads POSIX syntax. */
  posixLine?: string;
}

export interface ShellPlace {
  env: Environment;
  cwd: string;
  windows: boolean;
}

const POWERSHELL_UTF8: string =
  "try { $OutputEncoding = [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}; ";
// -Command turns every failure into exit 1, which would lose a deny.
const POWERSHELL_EXIT: string =
  "\nif ($?) { if ($LASTEXITCODE -eq 2) { exit 2 } } elseif ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 }";

/** What keeps a shell from reading its start-up files. Bash reads ~/.bashrc when its stdin is a socket, as ours is. */
const NO_STARTUP_FILES: ReadonlyMap<string, string> = new Map([
  ["bash", "--norc"],
  ["zsh", "-f"],
  ["fish", "--no-config"],
]);

export function shellCall(
  shell: string | undefined,
  line: string,
  placeholders: Placeholders,
  place: ShellPlace,
): ShellCall {
  const chosen = shell ?? (place.windows ? "powershell" : "bash");
  const name = win32.basename(chosen.toLowerCase(), ".exe");
  const program = locate(chosen, place);
  if (name === "powershell" || name === "pwsh") {
    const script = POWERSHELL_UTF8 + powerShellPlaceholders(line, placeholders) + POWERSHELL_EXIT;
    return { program, args: ["-NoProfile", "-NonInteractive", "-Command", script] };
  }
  if (name === "cmd") {
    return { program, args: ["/d", "/s", "/c", `"${cmdPlaceholders(line, placeholders)}"`], verbatim: true };
  }
  const flag = NO_STARTUP_FILES.get(name);
  const posixLine = /^(ba|da|a|k|mk|z)?sh$/.test(name) ? quotePlaceholders(line, placeholders) : undefined;
  return { program, args: [...(flag ? [flag] : []), "-c", posixLine ?? line], posixLine };
}

function locate(shell: string, { env, cwd, windows }: ShellPlace): string {
  const found = candidates(shell, env, windows).find((program) => findProgram(program, env.PATH ?? env.Path, cwd));
  return found ?? shell;
}

function candidates(shell: string, env: Environment, windows: boolean): string[] {
  if (!windows) {
    if (shell === "bash" || shell === "sh") return [shell, `/bin/${shell}`];
    return shell === "powershell" ? ["pwsh"] : [];
  }
  if (shell === "powershell") return ["pwsh.exe", "powershell.exe"];
  if (shell === "cmd") return [env.ComSpec ?? env.COMSPEC ?? "cmd.exe"];
  if (shell !== "bash" && shell !== "sh") return [];
  // The bash.exe on PATH is usually the one that starts WSL.
  const gitBash = win32.join(env.ProgramFiles ?? "C:\\Program Files", "Git", "bin", "bash.exe");
  return [env.CLAUDE_CODE_GIT_BASH_PATH ?? gitBash];
}
