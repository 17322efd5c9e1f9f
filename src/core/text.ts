// Controls other than tab and newline, and the marks that reorder text on screen.
const TERMINAL_CONTROLS: RegExp = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that is safe to print: what a terminal would obey is spelled out instead. */
export function inert(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(TERMINAL_CONTROLS, (character) => {
    const code = character.charCodeAt(0).toString(16).padStart(2, "0");
    return code.length > 2 ? `\\u${code}` : `\\x${code}`;
  });
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number = 200): string {
  const line = text
    .trim()
    .slice(0, length * 4)
    .replace(/\s+/g, " ");
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

/** Text that can neither open nor close the tag that marks context. */
export function withoutContextTags(text: string): string {
  return text.replace(/<(?=[\s/]{0,20}hook_context)/gi, "&lt;");
}

/** Context as a model receives it. */
export function inContextTag(context: readonly string[]): string {
  return `<hook_context>${withoutContextTags(context.join("\n"))}</hook_context>`;
}

/** JSON that is safe to print. JSON.stringify leaves C1 controls as they are, and a terminal would obey them. */
export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\u007f-\u009f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}
