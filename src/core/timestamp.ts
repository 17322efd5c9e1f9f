const MINUTE_MS: number = 60_000;

let known: { minute: number; prefix: string } | undefined;

/** What `toISOString` gives. After a pause that call takes as long as the rest of a payload, so it is made once a minute. */
export function timestampOf(ms: number): string {
  const minute = Math.floor(ms / MINUTE_MS) * MINUTE_MS;
  if (known?.minute !== minute) known = { minute, prefix: new Date(minute).toISOString().slice(0, -"00.000Z".length) };
  const digits = String(100_000 + ms - minute);
  return `${known.prefix}${digits.slice(1, 3)}.${digits.slice(3)}Z`;
}
