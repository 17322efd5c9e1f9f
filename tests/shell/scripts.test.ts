import { expect, test } from "vitest";
import { scriptsOf } from "../../src/shell/scripts.ts";

const variables = { DIR: "/my $HOME project", HOME: "/home/me" };
const paths = (command: string | string[]) => scriptsOf(command, variables).map(({ path }) => path);

test.each<[string | string[], string[]]>([
  ["sh a.sh rules.txt >> log.txt < in.txt", ["a.sh"]],
  ["bash -eo pipefail +o posix a.sh", ["a.sh"]],
  ["bash -n a.sh", []],
  ["sh $DIR/a.sh", ["/my $HOME project/a.sh"]],
  ['"${DIR}"/a.sh', ["/my $HOME project/a.sh"]],
  ["sh '$DIR/a.sh'", ["/my $HOME project/a.sh"]],
  ["sh ${OTHER:-.}/a.sh", ["./a.sh"]],
  ["sh $OTHER/a.sh", []],
  ["~/a.sh", ["/home/me/a.sh"]],
  ['sh "$(git rev-parse --show-toplevel)/a.sh"', ["./a.sh"]],
  ["cd sub && node a.js && $PWD/b.sh", ["sub/a.js", "sub/b.sh"]],
  ['S=hooks; sh -c "sh $S/a.sh"', ["hooks/a.sh"]],
  ["node --env-file .env --no-warnings a.js b.js", ["a.js"]],
  ["node -e 'x' data.js", []],
  ["/usr/bin/env A=1 python3.12 -u -X utf8 a.py", ["/usr/bin/env", "a.py"]],
  ["python -m pytest tests/a.py", []],
  ["python -c 'x' a.py", []],
  ["uv run --with rich a.py data.py", ["a.py"]],
  ["uv run --script hooks/a", ["hooks/a"]],
  ["uv run python a.py", ["a.py"]],
  ["uv run ruff check a.py", []],
  ["npx -y tsx@4 a.ts", ["a.ts"]],
  ["npx prettier --write a.ts", []],
  ["npx @scope/tool a.ts", []],
  ["pnpm exec tsx a.ts", ["a.ts"]],
  ["yarn node a.js", ["a.js"]],
  ["bun run a.ts", ["a.ts"]],
  ["bun test", []],
  ["deno run -A --config deno.json a.ts", ["a.ts"]],
  ["deno fmt a.ts", []],
  ["bundle exec ruby -I lib a.rb", ["a.rb"]],
  ["pwsh -NoProfile -ExecutionPolicy Bypass -File 'hooks\\a.ps1' data", ["hooks/a.ps1"]],
  ["powershell.exe -c '& \"$env:DIR\\a.ps1\"'", ["/my $HOME project/a.ps1"]],
  ["cmd /d /c 'hooks\\a.bat'", ["hooks/a.bat"]],
  ["hookrail exec a.ts", ["a.ts"]],
  ["node /opt/hookrail.cjs exec a.ts", ["/opt/hookrail.cjs", "a.ts"]],
  ["sh < a.sh", ["a.sh"]],
  ["cat a.py | python3 -", ["a.py"]],
  ['bash -c "$(cat a.sh)"', ["a.sh"]],
  ['eval "$(cat a.sh)"', ["a.sh"]],
  ["cat data.json | sh a.sh", ["a.sh"]],
  ['echo "$(sh a.sh)"', ["a.sh"]],
  ["jq -r -f a.jq data.json; awk -f a.awk data", ["a.jq", "a.awk"]],
  [["sh", "${DIR}/a.sh", "$HOME;*"], ["/my $HOME project/a.sh"]],
  [["sh", "-c", "./a.sh"], ["./a.sh"]],
])("%j runs %j", (command, expected) => {
  expect(paths(command)).toEqual(expected);
});

test("tells how each script is started", () => {
  expect(scriptsOf("./a.sh; . ./b.sh; sh c.sh; uv run hooks/d.py; timeout 5 ./e.py", {})).toEqual([
    { path: "./a.sh", direct: true, sourced: false },
    { path: "./b.sh", direct: false, sourced: true },
    { path: "c.sh", direct: false, sourced: false },
    { path: "hooks/d.py", direct: false, sourced: false },
    { path: "./e.py", direct: true, sourced: false },
  ]);
});
