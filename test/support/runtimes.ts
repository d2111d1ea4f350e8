import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..", "..");

/** The ways to start Decant. `npm test` builds the binary first; DECANT_TEST_BINARY names another. */
export const RUNTIMES = {
  binary: [process.env.DECANT_TEST_BINARY ?? join(ROOT, "dist", "decant")],
  deno: [join(ROOT, "node_modules", ".bin", "deno"), "run", "--quiet", "-A", join(ROOT, "src", "main.ts")],
};
