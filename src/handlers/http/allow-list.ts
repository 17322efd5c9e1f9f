// URL patterns. Scheme, host and path are matched apart, so that no `*` can reach from one into another.
const PATTERN_PARTS: RegExp = /^(?:([^/]*):\/\/)?(?:[^/]*@)?([^/]*)(.*)$/s;

const fromWildcards = (part: string): string => part.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*");
const fromRegex = (part: string): string => part.replace(/(\\.)|\.?\*/g, (_star, escaped?: string) => escaped ?? ".*");

function fits(source: string, text: string): boolean {
  try {
    return new RegExp(`^(?:${source})$`, "i").test(text);
  } catch {
    return false;
  }
}

export function matchesUrl(pattern: string, url: URL): boolean {
  // As in Qwen Code, an escaped dot marks a regular expression.
  const isRegex = pattern.includes("\\.");
  const toSource = isRegex ? fromRegex : fromWildcards;
  const [, scheme = "*", host = "", path] =
    PATTERN_PARTS.exec(isRegex ? pattern.replaceAll("\\/", "/") : pattern) ?? [];
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  // "http://localhost:*" is the usual way to allow everything on a host.
  const wantedPath = path || (host.endsWith("*") ? "*" : "/");
  return (
    fits(toSource(scheme), url.protocol.slice(0, -1)) &&
    [url.host, `${url.hostname}:${port}`].some((spelling) => fits(toSource(host), spelling)) &&
    fits(toSource(wantedPath.replace(/[^!-~\p{Cs}]+/gu, encodeURI)), url.pathname + url.search)
  );
}
