import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // SQLite's file locks belong to a process, so threads would share them.
    pool: "forks",
    // The default leaves a core idle, which is half of a small CI machine.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
