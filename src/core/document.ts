/** A value in a settings file, with where it and its parts stand. */
export interface Located {
  value: unknown;
  offset: number;
  /** For an object: every member in file order, repeated keys included. */
  members?: Member[];
  items?: Located[];
}

export interface Member {
  key: string;
  offset: number;
  node: Located;
}

/** The last member of that name, as in JSON.parse. */
export function memberOf(node: Located | undefined, key: string, ignoreCase: boolean = false): Member | undefined {
  const lower = key.toLowerCase();
  return node?.members?.findLast((member) => (ignoreCase ? member.key.toLowerCase() === lower : member.key === key));
}

/** Every member at a path of keys. There is more than one where a key is repeated. */
export function membersAt(root: Located, path: readonly string[], ignoreCase: boolean): Member[] {
  const fold = (key: string): string => (ignoreCase ? key.toLowerCase() : key);
  return path.reduce<Member[]>(
    (found, key) => found.flatMap(({ node }) => node.members?.filter((member) => fold(member.key) === fold(key)) ?? []),
    [{ key: "", offset: root.offset, node: root }],
  );
}
