const { readFileSync } = require("node:fs");
const ignore = require("ignore");
const yaml = require("js-yaml");
const picomatch = require("picomatch");
const { parse } = require("shell-quote");

const policy = yaml.load("programs: ['{rm,shred}']\nprotected: ['.env', 'secrets/']");
const [program, ...args] = parse(JSON.parse(readFileSync(0, "utf8")).tool_input.command);
const paths = args.filter((arg) => /^[\w.]/.test(arg));
const denied =
  picomatch.isMatch(program, policy.programs) || paths.some((path) => ignore().add(policy.protected).ignores(path));
console.log(JSON.stringify(denied ? { decision: "deny", reason: "Against the policy." } : {}));
