// An upper bound on the work of a backtracking engine, read off the pattern.

/** At most `ways * length ** degree` paths through a part of a pattern, for a text of that length. */
interface Cost {
  ways: number;
  degree: number;
}

interface Group {
  /** The alternatives before the last `|`. */
  earlier: Cost;
  /** The current alternative, without its last item. */
  sequence: Cost;
  last: Cost;
}

const ONE_WAY: Cost = { ways: 1, degree: 0 };
const STEP_BUDGET: number = 3e7;
const TOKEN: RegExp =
  /\\[\s\S]|\[(?:\\[\s\S]|[^\]\\])*\]|\((?:\?(?:<?[=!]|<[^>]*>|[\w-]*:))?|(?:[*+?]|\{\d+,?\d*\})\??|[\s\S]/g;

const both = (a: Cost, b: Cost): Cost => ({ ways: a.ways * b.ways, degree: a.degree + b.degree });
const openGroup = (): Group => ({ earlier: { ways: 0, degree: 0 }, sequence: ONE_WAY, last: ONE_WAY });

function costOf({ earlier, sequence, last }: Group): Cost {
  const current = both(sequence, last);
  return { ways: earlier.ways + current.ways, degree: Math.max(earlier.degree, current.degree) };
}

function repeated(item: Cost, quantifier: string): Cost {
  if (quantifier.startsWith("?")) return { ...item, ways: item.ways + 1 };
  // Repeating something that can itself match in several ways is what takes exponential time.
  const ambiguous = item.ways > 1 || item.degree > 0 || /\d{4}/.test(quantifier);
  return { ways: ambiguous ? Number.POSITIVE_INFINITY : 1, degree: 1 };
}

/** The length up to which any text is matched within milliseconds; negative if there is none. The pattern must be valid. */
export function safeTextLength(source: string): number {
  if (source.length > 10_000) return -1;
  const outer: Group[] = [];
  let group = openGroup();
  const append = (item: Cost): void => {
    group = { ...group, sequence: both(group.sequence, group.last), last: item };
  };
  for (const token of source.match(TOKEN) ?? []) {
    if (token.startsWith("(")) {
      outer.push(group);
      group = openGroup();
    } else if (token === ")") {
      const inner = costOf(group);
      group = outer.pop() ?? group;
      append(inner);
    } else if (token === "|") group = { ...openGroup(), earlier: costOf(group) };
    else if (/^([*+?]|\{\d)/.test(token)) group.last = repeated(group.last, token);
    else append(/^\\[1-9k]/.test(token) ? { ways: 1, degree: 1 } : ONE_WAY);
  }
  // A final repeat cannot fail, so nothing is retried because of it.
  if (/(?<!\\)\.\*$/.test(source)) group.last = ONE_WAY;
  const { ways, degree } = costOf(group);
  // Without an anchor, a match may start anywhere.
  const anchored = source.startsWith("^") && group.earlier.ways === 0;
  const power = Math.max(1, anchored ? degree : degree + 1);
  return Math.floor((STEP_BUDGET / (ways * (source.length + 1))) ** (1 / power)) - 1;
}
