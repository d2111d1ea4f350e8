// Decant as users run it: the binary on its own, and Deno with no more than its documented permissions.
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { deno, RUNTIMES } from "./runtimes.ts";
import { World } from "./world.ts";

const FOLDERS = {
  read: ["claude", "codex", ".claude/projects", ".config/claude/projects", ".codex"],
  write: ["data", "out"],
};

/** Call it at the top of a test file. The binary is a copy outside the checkout. */
export function shippedRuntimes() {
  const folder = mkdtempSync(join(tmpdir(), "decant-binary-"));
  const binary = join(folder, "decant");
  beforeAll(() => copyFileSync(RUNTIMES.binary[0], binary));
  afterAll(() => rmSync(folder, { recursive: true }));
  return {
    binary: { command: [binary], server: [binary] },
    deno: { command: deno(FOLDERS), server: deno({ ...FOLDERS, mayListen: true }) },
  };
}

/** A world with no other program on the PATH. */
export function bareWorld(runtime, options = {}) {
  const world = new World({ runtime, ...options });
  world.env.PATH = "";
  return world;
}
