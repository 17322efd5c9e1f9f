import fc from "fast-check";
import { expect, test } from "vitest";
import { holdsSecret, isSecretName, maskSecrets } from "../../src/core/secrets.ts";

// Made up, in the shapes of real ones.
const x = (count: number) => "Z".repeat(count);
const pem = (kind: string) => `-----BEGIN ${kind}-----\nDEK-Info: AES-128\n${x(64)}\n${x(20)}==\n-----END ${kind}-----`;
const SECRETS = [
  `ghp_${x(36)}`,
  `github_pat_${x(80)}`,
  `AIzaSy${x(33)}`,
  `AKIA${x(16)}`,
  `eyJ${x(10)}.${x(10)}.${x(10)}`,
  `sk_live_${x(24)}`,
  `xoxb-1-${x(10)}`,
  `sk-${x(48)}`,
  `sk-ant-api03-${x(40)}`,
  `sk-proj-${x(40)}`,
  `hf_${x(34)}`,
  `https://me:${x(8)}@example.test/`,
  `postgres://me:${x(8)}@db.test:5432/app`,
  `redis://:${x(8)}@cache.test`,
  `smtp://me@mail.test:${x(4)}/${x(4)}@mail.test`,
  ...["RSA PRIVATE KEY", "PRIVATE KEY", "PGP PRIVATE KEY BLOCK", "CERTIFICATE"].map(pem),
];

test.each(SECRETS)("%j is found and masked whole, in text and in JSON", (secret) => {
  expect(holdsSecret(`use ${secret} now`)).toBe(true);
  expect(maskSecrets(`use ${secret} now`)).toMatch(/^use [^Z]*\[redacted\][^Z]* now$/);
  expect(JSON.parse(maskSecrets(JSON.stringify([secret, "kept"])))).toEqual([expect.not.stringContaining("Z"), "kept"]);
});

test.each([
  "http://localhost:4873/@scope/name",
  "ssh://git@example.test:22/repo",
  "http://[::1]:80/a@b",
  "/usr/bin:/home/keyjohn/.nvm/v20.1.0/bin",
  "task-0123456789abcdef0123456789abcdef",
  "const token = readToken(); API_KEY=os.getenv('X'); TOKEN=$OTHER_TOKEN",
  "MAX_OUTPUT_TOKENS=100000000",
])("%j is no secret", (text) => {
  expect([holdsSecret(text), maskSecrets(text)]).toEqual([false, text]);
});

test("assignments, authorization headers and the values of secret variables are masked", () => {
  const env = { DB_PASSWORD: 'tr"icky one', USE_AUTH: "true", EDITOR: "vim-basic" };
  const text = `API_KEY="plain-words" PORT=12345678 Authorization: Bearer abcdefgh1 tr"icky one true vim-basic`;
  expect(maskSecrets(text, env)).toBe(
    'API_KEY="[redacted]" PORT=12345678 Authorization: Bearer [redacted] [redacted] true vim-basic',
  );
  expect(maskSecrets(JSON.stringify(env.DB_PASSWORD), env)).toBe('"[redacted]"');
});

test.each([
  'DB_PASSWORD="my (pass) word"',
  "DB_PASSWORD=ab$cd!ef12",
  'RUN="go API_KEY=abcdefgh1"',
  "A_B=1;API_KEY=abcdefgh1",
])("the value in %j is masked, in text and in JSON", (text) => {
  expect(maskSecrets(text)).toMatch(/(PASSWORD|KEY)="?\[redacted\]"?$/);
  expect(JSON.parse(maskSecrets(JSON.stringify(`a\n${text}`)))).toBe(`a\n${maskSecrets(text)}`);
});

test.each([
  '{"apiKey": "plain1words"}',
  "password: plain1words",
  "aws_secret_access_key = plain1words",
  "AUTHOR_TOKEN=plain1words",
])("the setting %j is masked", (text) => expect(maskSecrets(text)).toBe(text.replace("plain1words", "[redacted]")));

test.each(['AUTHOR="The project"', 'SORT_KEY="created_at"', "KEYWORDS=hooks,agents", "token: Uint8Array"])(
  "%j only looks like a secret",
  (text) => expect(maskSecrets(text)).toBe(text),
);

test("names", () => {
  const secret =
    "DEPLOY_TOKEN db_password OPENAI_API_KEY DATABASE_URL SSH_AUTH_SOCK MYSQL_PWD SLACK_WEBHOOK_URL GH_PAT";
  const harmless =
    "PATH PWD OLDPWD GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS GOPRIVATE XAUTHORITY TOKENIZERS_PARALLELISM MAX_THINKING_TOKENS HOOKRAIL_BYPASS_HOOK_TRUST";
  expect(secret.split(" ").filter((name) => !isSecretName(name))).toEqual([]);
  expect(harmless.split(" ").filter(isSecretName)).toEqual([]);
});

test.each([
  "eyJ",
  "eyJa.",
  "://a:",
  "://",
  "A",
  "A_KEY=",
  "AAA=",
  "sk-",
  "-----BEGIN ",
  "authorization: ",
  "ghp_",
  "token=a",
])("megabytes of %j pass within the test's time", (unit) => {
  const text = `${unit.repeat(4_000_000 / unit.length)} ghp_${x(36)}`;
  expect(maskSecrets(text).endsWith(" [redacted]")).toBe(true);
});

test("a token is masked whatever stands around it", () => {
  const property = fc.property(fc.string(), fc.string(), (before, after) => {
    return !maskSecrets(`${before}ghp_${x(36)}${after}`).includes(x(36));
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});
