import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { claude } from "../support/records.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { World } from "../support/world.ts";

describe.each(Object.keys(RUNTIMES))("an export that threads share (%s)", (runtime) => {
  function manySessions() {
    const world = new World({ runtime: RUNTIMES[runtime] });
    for (let at = 0; at < 400; at++) world.claude(`session-${at}`, claude.exchange(`Question ${at}.`));
    return { world, out: join(world.home, "out") };
  }

  it("writes each session into its own file", () => {
    const { world, out } = manySessions();
    world.ok("export", "--all", "--out", out);
    expect(readdirSync(out)).toHaveLength(400);
    for (const { id, title } of world.sessions())
      expect(readFileSync(join(out, `${id}.md`), "utf8")).toContain(title);
  });

  it("fails if any file does, and leaves nothing half written", () => {
    const { world, out } = manySessions();
    mkdirSync(join(out, "390.md"), { recursive: true });
    const { code, stderr } = world.run(["export", "--all", "--out", out]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("390.md")]);
    expect(readdirSync(out).filter((name) => !name.endsWith(".md"))).toEqual([]);
  });
});
