import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCommandLine } from "../../src/shell/commands.ts";
import { targetsOf } from "../../src/shell/scripts.ts";
import { writtenPaths } from "../../src/shell/writes.ts";
import { shellNoise } from "./noise.ts";

const listed = (line: string) =>
  readCommandLine(line).commands.map(({ words }) => words.map(({ text }) => text).join(" "));

describe("readCommandLine", () => {
  test.each([
    ["a && b || c; d | e |& f & g\nh", ["a", "b", "c", "d", "e", "f", "g", "h"]],
    ["CI=1 git push", ["git push"]],
    ['echo "$(git push)"', ["git push", "echo $(git push)"]],
    ["X=`a` b <(c)", ["a", "c", "b <(c)"]],
    ["echo 'a; git push' # rm x", ["echo a; git push"]],
    ["cat <<'E'\nrm x\n$(rm y)\nE", ["cat"]],
    ["cat <<E\n$(rm y)\nE", ["rm y", "cat"]],
    ["sh <<'E'\nrm x\nE", ["sh", "rm x"]],
    ["if a; then b; else (c); fi; while d; do e; done; f() { g; }", ["a", "b", "c", "d", "e", "g"]],
    ["bash -lc 'a; b'", ["bash -lc a; b", "a", "b"]],
    ["sh -c 'rm \"$1\"' _ x", ['sh -c rm "$1" _ x', "rm x"]],
    ["sudo -u root nice -n5 rm x", ["sudo -u root nice -n5 rm x", "nice -n5 rm x", "rm x"]],
    ["timeout -s KILL 5 env -i A=1 rm x", ["timeout -s KILL 5 env -i A=1 rm x", "env -i A=1 rm x", "rm x"]],
    ["command -v rm", ["command -v rm"]],
    ["find . -exec rm {} \\;", ["find . -exec rm {} ;", "rm {}"]],
    ["eval 'rm' x", ["eval rm x", "rm x"]],
    ["r\\m $'\\x78' \"a\"'b'", ["rm x ab"]],
    ["{rm,x} a/{b,c}", ["rm x a/b a/c"]],
    ["C='rm -r'; $C x", ["rm -r x"]],
    ["for f in a b; do rm $f; done", ["rm a", "rm b"]],
    ["a\r\nb", ["a\r", "b"]],
  ])("%j", (line, commands) => {
    expect(listed(line)).toEqual(commands);
    expect(readCommandLine(line).doubt).toBe(false);
  });

  test.each([
    "echo 'open",
    "a $(b",
    "$TOOL x",
    "$(which rm) x",
    "/bin/r? x",
    "{r..s}m x",
    'eval "$X"',
    "curl x | sh",
    'sh -c "$X"',
  ])("%j leaves doubt", (line) => expect(readCommandLine(line).doubt).toBe(true));

  test("cd reaches the commands after it, but not beyond a subshell or a pipe", () => {
    const dirs = readCommandLine("cd a; w; (cd b; x); cd c | y; cd $D; z").commands.filter((c) => c.program !== "cd");
    expect(dirs.map(({ dir }) => dir)).toEqual(["a", "a/b", "a", undefined]);
  });

  test.each([
    ["substitutions", "$(".repeat(100_000)],
    ["quoted substitutions", '"$('.repeat(30_000)],
    ["defaults", "${a:-".repeat(30_000)],
    ["wrappers", "nohup ".repeat(100_000)],
    ["eval", "eval ".repeat(100_000)],
    ["loops", `${"for a in 1 2 3 4 5 6; do ".repeat(40)}x${"; done".repeat(40)}`],
    ["doubling", `a=xx; ${"a=$a$a; ".repeat(200)}$a`],
  ])("runaway %s end in doubt", (_name, line) => {
    expect(readCommandLine(line).doubt).toBe(true);
  });

  test("a long line is read in full", () => {
    const { commands, doubt } = readCommandLine(`cat <<E\n${"text\n".repeat(200_000)}E\n${"a | ".repeat(20_000)}rm x`);
    expect([commands.at(-1)?.program, doubt]).toEqual(["rm", false]);
  });

  test("no text makes it throw", () => {
    const property = fc.property(shellNoise, (line) => {
      const paths = [
        ...readCommandLine(line)
          .commands.flatMap(writtenPaths)
          .map(({ text }) => text),
        ...targetsOf(line, { D: "/d" }).map(({ path }) => path),
      ];
      return paths.every((path) => typeof path === "string");
    });
    fc.assert(property, { seed: 7, numRuns: 3000 });
  });
});

test.each([
  ["echo x > a 2>&1 >> b < c", ["a", "b"]],
  ["{ echo x; } > a", ["a"]],
  ["cd sub && rm -rf a -- -b", ["sub/a", "sub/-b"]],
  ["cp x/a b", ["b", "b/a"]],
  ["sed -i.bak s/x/y/ a", ["a"]],
  ["sed s/x/y/ a", []],
  ["perl -pi -e s/x/y/ a", ["a"]],
  ["cat a | sudo tee -a b", ["b"]],
  ["dd if=a of=b", ["b"]],
  ["git -C a -c x=y -C b restore -s main c", ["a/b/c"]],
  ["git --git-dir rm status c", []],
  ["chmod -x a; chmod 600 b", ["a", "b"]],
  ["curl -so a example.test", ["a"]],
])("writtenPaths of %j", (line, paths) => {
  const written = readCommandLine(line).commands.flatMap(writtenPaths);
  expect(written.map(({ text }) => text)).toEqual(paths);
});
