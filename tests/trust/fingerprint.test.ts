import { execFileSync } from "node:child_process";
import { rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { relative } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { coveredFiles, fingerprintOf } from "../../src/trust/fingerprint.ts";
import { type Scratch, scratch } from "../support/scratch.ts";

function entry(t: Scratch, command: string | object, fields = {}): any {
  const handler = { type: "command", env: {}, ...(typeof command === "string" ? { command } : command) };
  const [file, paths] = [t.path(".hookrail/settings.json"), { DIR: t.project }];
  return { dialect: "hookrail", fromProject: true, file, paths, written: { handler }, handler, ...fields };
}

const print = (t: Scratch, hook: any) => fingerprintOf(hook, t.project, t.env);
const covered = (t: Scratch, command: string | object) =>
  coveredFiles(entry(t, command), t.project, t.env).map(({ path }) => relative(t.project, path));

test.each<[string | object, string[]]>([
  ["sh $DIR/a.sh data.txt > log.txt", ["a.sh"]],
  ["sh /usr/share/none.sh ../outside.sh", []],
  ["sh gone.sh", ["gone.sh"]],
  ["node -r ./pre -r dotenv/config --import=./lib/index.js a", ["a.js", "lib/index.js", "pre.cjs"]],
  ["node lib", ["lib/index.js"]],
  ["node app", ["app/start.js"]],
  ["python3 -m pkg.guard data.txt", ["pkg/__init__.py", "pkg/guard.py"]],
  ["uv run -m pkg.guard", ["pkg/__init__.py", "pkg/guard.py"]],
  ["python3 -m json.tool data.txt", []],
  ['for f in "$DIR"/d/*.sh; do . "$f"; done', ["d/1.sh", "d/2.sh"]],
  ["for f in d/{1,2}.sh; do sh $f; done", ["d/1.sh", "d/2.sh"]],
  ['ROOT=$(find-root); sh "$ROOT/a.sh" "$ROOT/data.txt"', ["a.sh"]],
  ['cd "$(find-root)" && node a.js', ["a.js"]],
  ["$(command -v node || command -v nodejs) a.js data.txt", ["a.js"]],
  ['"$PY" -u pkg/guard.py', ["pkg/guard.py"]],
  ['"$PAGER" data.txt', []],
  ["source <(cat a.sh)", ["a.sh"]],
  ["bash <(cat a.sh) data.txt", ["a.sh"]],
  ["[ -d d ] && cd d; sh a.sh", ["a.sh", "d/a.sh"]],
  ["cd d; cd nope; sh 1.sh", ["d/1.sh", "d/nope/1.sh"]],
  ["cd d && sh a.sh", ["d/a.sh"]],
  ["make lint", ["Makefile"]],
  ["NODE_OPTIONS='--require ./pre.cjs' eslint .", ["pre.cjs"]],
  ["PATH=d:$PATH 1.sh", ["d/1.sh"]],
  [{ command: "sh $SCRIPT", env: { SCRIPT: "$DIR/a.sh" } }, ["a.sh"]],
  [{ command: "node", args: ["${DIR}/a.js", "data.txt"] }, ["a.js"]],
  [{ command: '& "$env:DIR\\d\\1.sh"', shell: "powershell" }, ["d/1.sh"]],
  [{ type: "module", path: "a.js" }, ["a.js"]],
  [{ type: "http", url: "a.js" }, []],
])("%j covers %j", (command, files) => {
  const t = scratch({ projectName: "my [project]" });
  const names =
    "a.sh a.js pre.cjs lib/index.js app/start.js pkg/__init__.py pkg/guard.py d/1.sh d/2.sh Makefile data.txt log.txt";
  for (const name of names.split(" ")) t.write(name, "");
  t.write("app/package.json", { main: "start" });
  expect(covered(t, command)).toEqual(files);
});

test.each([
  "npm run lint",
  "npm --silent run-script lint -- x",
  "pnpm lint",
  "yarn run lint",
  "bun run lint",
  "npm test",
  "cd sub && npm t",
  "node --run lint",
])("%s covers its script, those around it and what they run, and nothing else in package.json", (command) => {
  const t = scratch();
  const scripts = { test: "npm run lint", prelint: "true", lint: "sh lint.sh && npm test", other: "sh other.sh" };
  const withManifest = (changes: object, version = "1") => {
    t.write("package.json", `\ufeff${JSON.stringify({ version, scripts: { ...scripts, ...changes } })}`);
    return print(t, entry(t, command));
  };
  const first = withManifest({});
  expect(covered(t, command)).toEqual(["lint.sh", "package.json"]);
  expect(withManifest({ other: "x" }, "2")).toBe(first);
  for (const name of ["prelint", "lint", "postlint"]) expect(withManifest({ [name]: "x" })).not.toBe(first);
});

test.each(["npm run lint --prefix packages/a", "npm run lint -w a", "pnpm --filter a lint", "yarn workspace a lint"])(
  "%s covers the script of another package",
  (command) => {
    const t = scratch();
    t.write("packages/a/package.json", { scripts: { lint: "node lint.js" } });
    expect(covered(t, command)).toEqual(["packages/a/lint.js", "packages/a/package.json"]);
  },
);

test("two checkouts agree, and every part of the definition counts", () => {
  const [t, other] = [scratch(), scratch()];
  for (const checkout of [t, other]) checkout.write("a.sh", "true");
  const first = print(t, entry(t, "sh $DIR/a.sh"));
  expect(first).toMatch(/^[\da-f]{32}$/);
  expect(print(other, entry(other, "sh $DIR/a.sh"))).toBe(first);
  const changes = [
    { dialect: "codely" },
    { owner: { kind: "agent", name: "a" } },
    { file: t.path("b.json") },
    { written: {} },
  ];
  for (const change of changes) expect(print(t, entry(t, "sh $DIR/a.sh", change))).not.toBe(first);
});

test.each([0, 60_000])("an edit that keeps size and time is seen, %i ms after the last", (later) => {
  const t = scratch();
  const hook = entry(t, "sh a.sh");
  const path = t.write("a.sh", "one");
  utimesSync(path, 1000, 1000);
  const { ctimeMs } = statSync(path);
  const clock = vi.spyOn(Date, "now").mockReturnValue(ctimeMs + later);
  onTestFinished(() => clock.mockRestore());
  const first = print(t, hook);
  do utimesSync(t.write("a.sh", "two"), 1000, 1000);
  while (later > 0 && statSync(path).ctimeMs === ctimeMs);
  expect(print(t, hook)).not.toBe(first);
  t.write("a.sh", "one");
  expect(print(t, hook)).toBe(first);
});

test("a missing file, an empty one, a pipe and a device all differ from a script, and none hangs", () => {
  const t = scratch();
  const hook = entry(t, "sh a.sh");
  const seen = [print(t, hook)];
  const makers = [
    () => t.write("a.sh", ""),
    () => t.write("a.sh", "true"),
    () => execFileSync("mkfifo", [t.path("a.sh")]),
  ];
  for (const make of makers) {
    make();
    seen.push(print(t, hook));
    rmSync(t.path("a.sh"));
  }
  expect(new Set(seen).size).toBe(4);
  symlinkSync("/dev/zero", t.path("a.sh"));
  expect(print(t, hook)).toBe(seen[3]);
});

test("links are followed out of the project and into it", () => {
  const t = scratch();
  symlinkSync(t.write("~/real.sh", "one"), t.path("out.sh"));
  symlinkSync(t.write("in.sh", "one"), t.path("~/link.sh"));
  const hook = entry(t, "sh out.sh; sh ~/link.sh");
  const seen = [print(t, hook)];
  for (const name of ["~/real.sh", "in.sh"]) seen.push(t.write(name, "two") && print(t, hook));
  expect(new Set(seen).size).toBe(3);
});

test("a glob that is made to backtrack does not hang", () => {
  const t = scratch();
  const name = "a".repeat(200);
  for (const file of [name, `${name}b`]) t.write(file, "");
  expect(covered(t, `sh ${"*a".repeat(30)}b`)).toEqual([`${name}b`]);
});

test("a user's hook covers no file", () => {
  const t = scratch();
  expect(coveredFiles(entry(t, "sh a.sh", { fromProject: false }), t.project, t.env)).toEqual([]);
});
