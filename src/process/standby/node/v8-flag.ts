/** Sets a V8 flag for the length of `work`, so that the hook runs under the usual ones. */
export function withV8Flag<T>(flag: string, usual: string, work: () => T): T {
  // Loaded late: a standby that is taken at once has no time for it.
  const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
  setFlagsFromString(flag);
  try {
    return work();
  } finally {
    setFlagsFromString(usual);
  }
}
