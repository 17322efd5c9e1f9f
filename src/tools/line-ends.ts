// read_file shows neither CRLF nor a BOM, and models write LF. So what a model writes takes on the file's own form.
const BOM: string = "\uFEFF";

export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");
const withCrlf = (text: string): string => text.replace(/\r?\n/g, "\r\n");

/** New content for a file that held `old`. */
export function inFormOf(old: string, content: string): string {
  const bom = old.startsWith(BOM) && !content.startsWith(BOM) ? BOM : "";
  return bom + (old.includes("\r\n") && !/(?<!\r)\n/.test(old) ? withCrlf(content) : content);
}

function lineEndsInCrlf(text: string, offset: number): boolean {
  const next = text.indexOf("\n", offset);
  return text[(next < 0 ? text.lastIndexOf("\n") : next) - 1] === "\r";
}

/**
 * `pieces` is `withLf(text)`, split at a text of `gap` characters. Each keeps the line ends that it had, even in a file
 * that mixes them, and `filling` takes those of the line that it lands on.
 */
export function rejoin(text: string, pieces: readonly string[], gap: number, filling: string): string {
  let offset = 0;
  function take(length: number): string {
    const from = offset;
    for (let taken = 0; taken < length; taken++) offset += text.startsWith("\r\n", offset) ? 2 : 1;
    return text.slice(from, offset);
  }
  return pieces
    .map((piece, index) => {
      if (index === 0) return take(piece.length);
      const fitted = filling.includes("\n") && lineEndsInCrlf(text, offset) ? withCrlf(filling) : filling;
      take(gap);
      return fitted + take(piece.length);
    })
    .join("");
}
