import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["e2e/*.test.ts"],
    setupFiles: ["tests/support/isolate.ts"],
    testTimeout: 180_000,
    maxWorkers: 2,
  },
});
