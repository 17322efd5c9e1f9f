import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { builtInTools, readOnlyTools, type Tool } from "../../src/tools/index.ts";
import { MAX_RESULT_CHARACTERS } from "../../src/tools/tool.ts";
import { onFullDisk } from "../support/full-disk.ts";
import { ROOT, scratch } from "../support/scratch.ts";

const caller = (tools: Tool[]) => (name: string, args: unknown, signal?: AbortSignal) =>
  (tools.find((tool) => tool.name === name) as Tool).run(args, { signal });

function setUp() {
  const t = scratch();
  const tools = builtInTools({ projectDir: t.project, env: { ...t.env, GREETING: "hello" } });
  return { t, tools, run: caller(tools), look: caller(readOnlyTools(t.project)) };
}

test("arguments are described by a schema, and checked before anything runs", async () => {
  const { t, tools, run } = setUp();
  const write = tools.find(({ name }) => name === "write_file");
  expect(write?.parameters).toMatchObject({ type: "object", required: ["file_path", "content"] });
  expect(write?.validate({ file_path: "a", content: "" })).toBeUndefined();
  expect(write?.validate({ file_path: "a", content: 1 })).toMatch(/content: .*expected string/);
  expect((await run("write_file", { file_path: "a" })).error?.type).toBe("invalid_tool_params");
  expect(t.exists("a")).toBe(false);
});

describe("run_shell_command", () => {
  test("runs in the folder with the environment", async () => {
    const { t, run } = setUp();
    t.write("sub/x", "");
    const result = await run("run_shell_command", { command: "echo $GREETING; pwd >&2", dir_path: "sub" });
    expect(result).toEqual({ llmContent: `hello\n${t.path("sub")}`, returnDisplay: `hello\n${t.path("sub")}` });
  });

  test("a non-zero exit is an error that keeps both ends of long output", async () => {
    const { llmContent, error } = await setUp().run("run_shell_command", { command: "seq 100000; exit 3" });
    expect(error?.message).toMatch(/^1\n2\n.*left out.*100000\nExit code: 3$/s);
    expect(llmContent.length).toBeLessThanOrEqual(MAX_RESULT_CHARACTERS);
  });

  test("ends on abort", async () => {
    const result = await setUp().run("run_shell_command", { command: "sleep 100" }, AbortSignal.timeout(200));
    expect(result.error?.message).toMatch(/cancelled/);
  });
});

describe("write_file and replace", () => {
  test("say which file they created or modified", async () => {
    const { t, run } = setUp();
    const changed = (change_type: string) => ({ changed: { file_path: t.path("a/b.txt"), change_type } });
    expect(await run("write_file", { file_path: "a/b.txt", content: "1" })).toMatchObject(changed("create"));
    expect(await run("write_file", { file_path: "a/b.txt", content: "2" })).toMatchObject(changed("modify"));
    const edit = { file_path: "a/b.txt", old_string: "2", new_string: "$& $1" };
    expect(await run("replace", edit)).toMatchObject(changed("modify"));
    expect(t.read("a/b.txt")).toBe("$& $1");
  });

  test("an absent or ambiguous text changes nothing", async () => {
    const { t, run } = setUp();
    t.write("f", "x x");
    const edit = (old_string: string, rest = {}) =>
      run("replace", { file_path: "f", old_string, new_string: "y", ...rest });
    expect((await edit("z")).error?.message).toMatch(/does not occur/);
    expect((await edit("x")).error?.message).toMatch(/2 times/);
    expect(t.read("f")).toBe("x x");
    await edit("x", { allow_multiple: true });
    expect(t.read("f")).toBe("y y");
  });

  test("a BOM and CRLF survive an edit, and other encodings are left alone", async () => {
    const { t, run } = setUp();
    t.write("dos", "\uFEFFa\r\nb\r\n");
    await run("replace", { file_path: "dos", old_string: "a\nb", new_string: "1\n2" });
    expect(t.read("dos")).toBe("\uFEFF1\r\n2\r\n");
    const latin = Buffer.from("café x", "latin1");
    t.write("latin", latin);
    expect((await run("replace", { file_path: "latin", old_string: "x", new_string: "y" })).error?.type).toBe(
      "not_text",
    );
    expect(readFileSync(t.path("latin"))).toEqual(latin);
  });

  test("edits made side by side both land", async () => {
    const { t, run } = setUp();
    t.write("f", "a b");
    await Promise.all(["a", "b"].map((old) => run("replace", { file_path: "f", old_string: old, new_string: "x" })));
    expect(t.read("f")).toBe("x x");
  });
});

describe("reading", () => {
  test("read_file gives a range, and says when there is more", async () => {
    const { t, run } = setUp();
    t.write("f", "\uFEFFa\r\nb\r\nc\r\n");
    t.write("long", `${"x".repeat(999)}\n`.repeat(100));
    expect((await run("read_file", { file_path: "f" })).llmContent).toBe("a\nb\nc");
    expect((await run("read_file", { file_path: "f", start_line: 2, end_line: 2 })).llmContent).toMatch(
      /2-2 of 3.*\nb$/,
    );
    expect((await run("read_file", { file_path: "long" })).llmContent).toMatch(/^\[Showing lines 1-59 of 100/);
  });

  test("read_file refuses what is missing or would block", async () => {
    const { t, run } = setUp();
    execFileSync("mkfifo", [t.path("pipe")]);
    expect((await run("read_file", { file_path: "none" })).error?.type).toBe("file_not_found");
    expect((await run("read_file", { file_path: "pipe" })).error?.type).toBe("not_a_file");
  });

  test("glob, grep_search and list_directory find what is there", async () => {
    const { t, run } = setUp();
    for (const name of ["src/a.ts", "b.md", "node_modules/p/c.ts"]) t.write(name, "one\nTwo (2)\nthree\n");
    const a = t.path("src/a.ts");
    const text = async (name: string, args: object) => (await run(name, args)).llmContent;
    expect(await text("glob", { pattern: "**/*.ts" })).toBe(a);
    expect(await text("glob", { pattern: "./src/*.TS" })).toBe(a);
    expect(await text("list_directory", { ignore: ["node_*"] })).toBe("b.md\nsrc/");
    expect(await text("grep_search", { pattern: "^two", include_pattern: "*.ts", after: 1 })).toBe(
      `${a}:2:Two (2)\n${a}-3-three`,
    );
    expect(await text("grep_search", { pattern: "(2", fixed_strings: true, names_only: true })).toBe(
      `${t.path("b.md")}\n${a}`,
    );
    expect(await text("grep_search", { pattern: "two", case_sensitive: true })).toBe("Nothing matches.");
    expect(await text("grep_search", { pattern: "e", total_max_matches: 1 })).toMatch(/^.*one\n\[Only the first 1/);
    expect(await text("grep_search", { pattern: "(" })).toMatch(/not a valid regular expression/);
  });
});

test("the read-only tools see nothing outside the project, by path, link or pattern", async () => {
  const { t, look } = setUp();
  t.write("~/notes.txt", "private words");
  t.write("inside.txt", "public words");
  symlinkSync(t.path("~/notes.txt"), t.path("file-link"));
  symlinkSync(t.home, t.path("folder-link"));
  symlinkSync("inside.txt", t.path("inner-link"));

  expect(readOnlyTools(t.project).every(({ readOnly }) => readOnly)).toBe(true);
  expect((await look("read_file", { file_path: "inner-link" })).llmContent).toBe("public words");
  for (const file_path of ["../home/notes.txt", t.path("~/notes.txt"), "file-link", "folder-link/notes.txt", "../none"])
    expect((await look("read_file", { file_path })).error?.type).toBe("path_not_in_workspace");
  for (const name of ["glob", "grep_search", "list_directory"])
    for (const dir_path of ["..", "folder-link"])
      expect((await look(name, { pattern: "w", dir_path })).error?.type).toBe("path_not_in_workspace");
  for (const pattern of ["../home/*", `${t.home}/*`, "folder-link/*", "{..,x}/home/*"])
    expect((await look("glob", { pattern })).llmContent).toBe("No file matches.");
  expect((await look("grep_search", { pattern: "words" })).llmContent).toBe(`${t.path("inside.txt")}:1:public words`);
});

test("a pattern is not matched against the folders above the project", async () => {
  const t = scratch({ projectName: "tests" });
  const [source, spec] = [t.write("a.ts", "x"), t.write("tests/a.test.ts", "x")];
  const text = async (name: string, args: object) => (await caller(readOnlyTools(t.project))(name, args)).llmContent;
  expect(await text("glob", { pattern: "**/tests/*.ts" })).toBe(spec);
  expect(await text("glob", { pattern: `${t.project}/*.ts` })).toBe(source);
  expect(await text("grep_search", { pattern: "x", include_pattern: "!tests/**", names_only: true })).toBe(source);
});

describe("grep_search", () => {
  test("searches past bytes that are not UTF-8, and names a file that it could not search", async () => {
    const { t, look } = setUp();
    t.write("latin", Buffer.from("café\nTODO", "latin1"));
    t.write("binary", "\0\nTODO");
    t.write("huge", "TODO\n".repeat(4 * 2 ** 20));
    const { llmContent } = await look("grep_search", { pattern: "^TODO$" });
    expect(llmContent.replaceAll(`${t.project}/`, "").split("\n")).toEqual([
      "latin:2:TODO",
      "[Not searched: huge is larger than 16 MiB.]",
    ]);
  });

  test("marks a line that it cuts, and leaves no half of a character", async () => {
    const { t, look } = setUp();
    t.write("f", `x${"😀".repeat(400)}`);
    expect((await look("grep_search", { pattern: "x" })).llmContent).toMatch(/^\P{Cs}+…$/u);
  });

  test("can be aborted in the middle of a file, whatever the pattern costs", async () => {
    const { t, look } = setUp();
    t.write("f", Array.from({ length: 20_000 }, (_, line) => `${"a".repeat(40)}é${line}`).join("\n"));
    const args = { pattern: "^(a+)+$", exclude_pattern: "a" };
    expect((await look("grep_search", args, AbortSignal.timeout(300))).error?.message).toMatch(/abort/);
  });
});

describe("what read_file does not show survives", () => {
  test("an edit in a file of mixed line ends", async () => {
    const { t, run } = setUp();
    t.write("f", "a\r\nb\r\nc\nd\ne");
    for (const [old_string, new_string] of Object.entries({ "a\nb": "1\n2", d: "3\n4", "\nc": "", e: "5\n6" }))
      expect((await run("replace", { file_path: "f", old_string, new_string })).error).toBeUndefined();
    expect(t.read("f")).toBe("1\r\n2\n3\n4\n5\n6");
  });

  test("write_file over a file with a BOM and CRLF", async () => {
    const { t, run } = setUp();
    t.write("f.ps1", "\uFEFFa\r\n");
    for (const content of ["1\n2\n", "\uFEFF1\r\n2\r\n"]) {
      await run("write_file", { file_path: "f.ps1", content });
      expect(t.read("f.ps1")).toBe("\uFEFF1\r\n2\r\n");
    }
  });
});

test("a write that the disk refuses leaves the old content", () => {
  const t = scratch();
  t.write("notes.txt", "old");
  const script = `const { builtInTools } = await import(${JSON.stringify(`${ROOT}/dist/lib/tools/index.js`)});
    const write = builtInTools({ projectDir: ".", env: {} }).find(({ name }) => name === "write_file");
    console.log((await write.run({ file_path: "notes.txt", content: "new".repeat(9999) })).error.message);`;
  expect(onFullDisk(t, 1, ["--input-type=module", "-e", script])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("EFBIG"),
  });
  expect([readdirSync(t.project).filter((name) => name.startsWith("notes")), t.read("notes.txt")]).toEqual([
    ["notes.txt"],
    "old",
  ]);
});
