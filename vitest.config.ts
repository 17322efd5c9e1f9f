import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    setupFiles: ["tests/support/isolate.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
