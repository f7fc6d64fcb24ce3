import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts"],
    globalSetup: "src/testing/build.ts",
    setupFiles: "src/testing/isolate.ts",
    maxWorkers: "100%",
    testTimeout: 60_000,
  },
});
