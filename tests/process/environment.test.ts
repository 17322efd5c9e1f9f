import { expect, test } from "vitest";
import { redactEnvironment } from "../../src/process/environment.ts";

const TOKEN = `ghp_${"x".repeat(36)}`;
const env = { HOME: "/h", COLOUR: "blue", GIT_AUTHOR_NAME: "A", team_key: "1", NOTE: `use ${TOKEN}`, UNSET: undefined };
const kept = (from: object, redaction = {}, requested: string[] = []) =>
  Object.keys(redactEnvironment({ ...from }, { enabled: true, allowed: [], blocked: [], ...redaction }, requested));

test("secrets are withheld by name and by value", () => {
  expect(kept(env)).toEqual(["HOME", "COLOUR", "GIT_AUTHOR_NAME"]);
});

test("the allowed list passes a secret name, and only the hook's own request a secret value", () => {
  expect(kept(env, { allowed: ["TEAM_KEY", "NOTE"] })).toEqual(["HOME", "COLOUR", "GIT_AUTHOR_NAME", "team_key"]);
  expect(kept(env, {}, ["NOTE"])).toContain("NOTE");
});

test("the blocked list wins over everything", () => {
  const blocked = ["home", "TEAM_KEY", "NOTE"];
  for (const enabled of [true, false]) {
    expect(kept(env, { enabled, blocked, allowed: blocked }, blocked)).toEqual(["COLOUR", "GIT_AUTHOR_NAME"]);
  }
});

test("redaction can be switched off, except on GitHub Actions", () => {
  expect(kept(env, { enabled: false })).toHaveLength(5);
  expect(kept({ ...env, GITHUB_SHA: "" }, { enabled: false })).toHaveLength(6);
  expect(kept({ ...env, GITHUB_SHA: "abc" }, { enabled: false })).toEqual(["HOME"]);
  expect(kept({ ...env, SURFACE: "Github" }, { enabled: false }, ["COLOUR"])).toEqual(["HOME", "COLOUR"]);
});

test("git is never left with a count of settings that it cannot find", () => {
  const git = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "a.b", GIT_CONFIG_VALUE_0: "c" };
  expect(kept(git)).toEqual(Object.keys(git));
  expect(kept({ ...git, GIT_CONFIG_VALUE_0: TOKEN })).toEqual(["GIT_CONFIG_KEY_0"]);
});
