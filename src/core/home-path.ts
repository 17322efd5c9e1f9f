/** The path with a leading `~` spelled out. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}
