// Telling secrets by their name or their shape. Every pattern here takes time in proportion to the text.
import type { Environment } from "./places.ts";

export const MASK: string = "[redacted]";

const SECRET_NAME: RegExp =
  /TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT|WEBHOOK|(^|_)(PASS|PAT|DSN|COOKIE)($|_)|_PWD$/i;
/** Names that give away an account without saying so. */
const ACCOUNT_NAME: RegExp =
  /^(CLIENT_ID|DB_URI|CONNECTION_STRING|DATABASE_URL|AWS_DEFAULT_REGION|AZURE_(CLIENT|TENANT)_ID|TWILIO_ACCOUNT_SID|GOOGLE_CLOUD_(PROJECT|ACCOUNT)|FIREBASE_PROJECT_ID)$/i;
/** Names that only look secret, and that ordinary tools need. */
const HARMLESS_NAME: RegExp =
  /^(GIT_AUTHOR_(NAME|EMAIL|DATE)|SSL_CERT_(FILE|DIR)|NIX_SSL_CERT_FILE|NODE_EXTRA_CA_CERTS|PIP_CERT|DENO_CERT|GOPRIVATE|XAUTHORITY|KEYMAP|KEYTIMEOUT|PYTHON_KEYRING_BACKEND|TOKENIZERS_PARALLELISM|(\w{1,40}_)?MAX_(\w{1,40}_)?TOKENS)$/i;

const anyOf = (patterns: readonly RegExp[], flags: string): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

const SHAPES: readonly RegExp[] = [
  anyOf(
    [
      // A block that was cut short is masked as far as it goes.
      /-----BEGIN (?:[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?|CERTIFICATE)-----(?:[^-"'`]+|-(?!----)){0,400}(?<!\\)(?:-----END [A-Z\d ]{1,40}-----)?/,
      // The login of a URL. A port and a path before the @ are no password.
      /:\/\/[^\s:/["]{0,256}:(?!\d{0,5}\/)(?:(?!:\/\/)[^\s@"]){1,1024}@/,
      /(?:gh[pousr]|github_pat)_\w{36}\w*/,
      /AIzaSy[\w\\-]{33}/,
      /AKIA[A-Z\d]{16}/,
      /[sr]k_(?:live|test)_[A-Z\d]{24}[A-Z\d]*/,
      /xox[abpr]-[A-Z\d-]+/,
    ],
    "gi",
  ),
  // In any other case, these would hit ordinary words and host names.
  anyOf(
    [
      /eyJ(?:(?!eyJ)[\w-]){0,10240}\.[\w-]*\.[\w-]*/,
      /\bsk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20}|[A-Za-z\d]{32})[\w-]*/,
      /\b(?:gsk_|hf_|r8_|npm_|xai-|pplx-)[A-Za-z\d]{32}[A-Za-z\d]*/,
      /\b(?:glpat-|nvapi-|pypi-AgE|ya29\.)[\w-]{20}[\w-]*/,
      /\bASIA[A-Z\d]{16}\b/,
      /hooks\.slack\.com\/services\/[\w/]{20}[\w/]*/,
    ],
    "g",
  ),
];

const BEARER: RegExp = /(authorization\\?["']?: {0,4}\\?["']?(?:bearer|basic|token) )[\w.~+/=-]{8}[\w.~+/=-]*/gi;
const ASSIGNED_NAME: RegExp = /(?:\b|(?<=\\n))([A-Z][A-Z\d_]{2,80})=(\\?["']|)/g;
/** As in a `.env` file. A value that refers to a variable, or is a call or a subscript, is left alone. */
const QUOTED_VALUE: RegExp = /[^\s"'\\$`<{,:\]}][^\r\n"'\\]{5}[^\r\n"'\\]*/y;
const BARE_VALUE: RegExp = /(?![\w.]{0,80}[([])[^\s"'\\$`<{;][^\s"'\\]{7}[^\s"'\\]*/y;
/** `password: x`, `"apiKey": "x"` and `aws_secret_access_key = x`. A value without quotes must end its line. */
const SETTING: RegExp =
  /((?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[_-]?key)\\?["']? {0,4}[:=] {0,4}(\\?["'])?)([\w+/=!@#%^&*~-]{8,512})(?=\2(?<=["'])|\r?$|\\n)/gim;
/** A name in code, such as `Uint8Array`, has no digit or only a bit width. */
const CODE_NAME: RegExp = /^\D*(8|16|32|64|128|256|512)?\D*$/;
/** Withholding a variable by mistake costs little, but a value that is masked by mistake is lost to its reader. */
const LOOKALIKE_WORD: RegExp = /AUTHOR(?!I[SZ])|KEYWORD|KEYBOARD|(SORT|PRIMARY|FOREIGN|PARTITION|CACHE|PUBLIC)_KEY/g;
/** A shorter value, such as `true`, would be masked in ordinary text. */
const SHORTEST_MASKED_VALUE: number = 6;

export function isSecretName(name: string): boolean {
  return (SECRET_NAME.test(name) || ACCOUNT_NAME.test(name)) && !HARMLESS_NAME.test(name);
}

/** Whether a key, a token or a URL with a password is anywhere in the value. */
export function holdsSecret(value: string): boolean {
  return SHAPES.some((shape) => value.search(shape) >= 0);
}

function secretValues(env: Environment): string[] {
  return Object.entries(env)
    .flatMap(([name, value = ""]) =>
      // JSON text holds a value with its quotes and line breaks escaped.
      value.length >= SHORTEST_MASKED_VALUE && isSecretName(name) ? [value, JSON.stringify(value).slice(1, -1)] : [],
    )
    .sort((a, b) => b.length - a.length);
}

function maskAssignments(text: string): string {
  let [masked, done] = ["", 0];
  for (const { 0: head, 1: name = "", 2: quote, index } of text.matchAll(ASSIGNED_NAME)) {
    if (index < done || !isSecretName(name) || !isSecretName(name.replace(LOOKALIKE_WORD, ""))) continue;
    const value = quote ? QUOTED_VALUE : BARE_VALUE;
    value.lastIndex = index + head.length;
    if (!value.test(text)) continue;
    masked += text.slice(done, index) + head + MASK;
    done = value.lastIndex;
  }
  return masked + text.slice(done);
}

function maskSettings(text: string): string {
  return text.replace(SETTING, (found, head: string, _quote, value: string) =>
    CODE_NAME.test(value) ? found : head + MASK,
  );
}

/** Masks whatever has the shape of a secret, and the values of the secret variables in `env`. */
export function maskSecrets(text: string, env: Environment = {}): string {
  let masked = text;
  for (const value of secretValues(env)) masked = masked.replaceAll(value, MASK);
  for (const shape of SHAPES)
    masked = masked.replace(shape, (found) => (found.startsWith("://") ? `://${MASK}@` : MASK));
  return maskSettings(maskAssignments(masked.replace(BEARER, `$1${MASK}`)));
}
