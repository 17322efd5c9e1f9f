// Shorthand for tests that write settings and fire events through the library.
import { command, prints, type Scratch } from "./scratch.ts";

export const FILES = {
  hookrail: ".hookrail/settings.json",
  codely: ".codely-cli/settings.json",
  gemini: ".gemini/settings.json",
  qwen: ".qwen/settings.json",
  claude: ".claude/settings.json",
  dotcraft: ".craft/hooks.json",
};

/** Writes a settings file. A lone handler stands for a group of one, and Codely's hooks are switched on. */
export function configure(
  t: Scratch,
  dialect: keyof typeof FILES,
  hooks: Record<string, any>,
  { user = false, ...top }: Record<string, any> = {},
) {
  const groups = (value: any) => [value].flat().map((item) => (item.hooks ? item : { hooks: [item] }));
  const body = Object.fromEntries(
    Object.entries(hooks).map(([key, value]) => [key, /^[A-Z]/.test(key) ? groups(value) : value]),
  );
  return t.write(`${user ? "~/" : ""}${FILES[dialect]}`, {
    ...top,
    hooks: dialect === "codely" ? { enabled: true, ...body } : body,
  });
}

export const says = (name: string, answer: unknown, fields = {}) => command(prints(answer), { name, ...fields });
export const denies = (name: string, fields = {}) => command(`echo ${name} >&2; exit 2`, { name, ...fields });
export const quiet = (name: string, fields = {}) => command("true", { name, ...fields });
/** Keeps its stdin in ~/<name>.json. */
export const spy = (name: string, fields = {}) => command(`cat > "$HOME/${name}.json"`, { name, ...fields });
export const seenBy = (t: Scratch, name: string) => JSON.parse(t.read(`~/${name}.json`));
export const specific = (fields: object) => ({ hookSpecificOutput: fields });
export const ran = (verdict: { runs: { name: string }[] }) => verdict.runs.map(({ name }) => name);
export const codes = (verdict: { warnings: { code: string }[] }) => verdict.warnings.map(({ code }) => code);

/** Trusts the project, loads it with cold starts, and opens a session. */
export async function open(t: Scratch, options = {}) {
  await t.trust();
  return (await t.load({ standbys: false, ...options })).openSession();
}
