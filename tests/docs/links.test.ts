import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "../..");
const pages = globSync(["*.md", "docs/**/*.md", "bench/*.md"], { cwd: root });

const prose = (file: string) => readFileSync(file, "utf8").replace(/^ *```[\s\S]*?^ *```/gm, "");

/** As GitHub makes them. */
function anchorsOf(file: string) {
  return [...prose(file).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function relativeLinksOf(file: string) {
  const text = prose(file).replace(/`[^`\n]*`/g, "");
  return [...text.matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => link);
}

function leadsSomewhere(file: string, link: string) {
  const [path, anchor] = decodeURI(link).split("#");
  const target = path ? resolve(dirname(file), path) : file;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test.each(pages)("the links in %s lead somewhere", (page) => {
  const file = join(root, page);
  expect(relativeLinksOf(file).filter((link) => !leadsSomewhere(file, link))).toEqual([]);
});

test.each(["README.md", "README.zh.md"])("%s links to every page of the manual", (readme) => {
  const linked = relativeLinksOf(join(root, readme)).map((link) => link.split("#")[0]);
  expect(linked).toEqual(expect.arrayContaining(pages.filter((page) => page.startsWith("docs/"))));
});
