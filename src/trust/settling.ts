/** Whether a later change is sure to move a timestamp. Some file systems count in steps of 2 s, and the rest by the kernel's tick. */
export function hasSettled(timestampMs: number): boolean {
  return Date.now() - timestampMs > (Number.isInteger(timestampMs) ? 2500 : 50);
}
