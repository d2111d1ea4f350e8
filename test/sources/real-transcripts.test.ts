import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { asHashes, exportedFiles, filesUnder } from "../support/contents.ts";
import { hasRealTranscripts, REAL_TRANSCRIPTS, sourcesOf } from "../support/real-transcripts.ts";
import { World } from "../support/world.ts";

// Top-level sessions, subagents, input, output, cache read, cache write, of which one hour, dollars.
const TOTALS = {
  "claude-code-log": { claude_code: [28, 53, 60_858, 182_400, 37_056_619, 2_481_170, 111_225, "33.5171"] },
  spotter: { claude_code: [5, 12, 7508, 193_983, 76_801_503, 2_008_302, 710_394, "50.8137"] },
  irrlicht: {
    claude_code: [65, 15, 65_778, 193_079, 31_779_040, 1_625_866, 1_382_451, "32.9032"],
    codex: [52, 0, 1_254_977, 13_589, 3_541_120, 0, 0, "7.4495"],
  },
};

const isSessionFile = ([path, bytes]) =>
  path.startsWith("codex") ||
  (path.startsWith("claude") &&
    (!path.endsWith(".jsonl") ||
      /"type": ?"(user|assistant)"/.test(bytes) ||
      path.endsWith("journal.jsonl")));

describe.skipIf(!hasRealTranscripts)("the real recordings", () => {
  test.each(Object.keys(TOTALS))("%s has the known totals, and comes back byte for byte", (set) => {
    const world = new World();
    Object.assign(world.env, sourcesOf(set));
    expect(world.json("sync")).toMatchObject({ issues: 0, failed: 0 });

    for (const [tool, expected] of Object.entries(TOTALS[set])) {
      const totals = world.json("stats", "--tool", tool);
      expect([
        totals.sessions,
        world.sessions("--tool", tool).filter((session) => session.is_subagent).length,
        ...[totals.input_tokens, totals.output_tokens, totals.cache_read_tokens],
        ...[
          totals.cache_creation_tokens,
          totals.cache_creation_1h_tokens,
          totals.estimated_cost_usd.toFixed(4),
        ],
      ]).toEqual(expected);
    }

    const sources = Object.entries(filesUnder(join(REAL_TRANSCRIPTS, set))).filter(isSessionFile);
    expect(asHashes(exportedFiles(world))).toEqual(asHashes(Object.fromEntries(sources)));
    expect(world.json("sync").ingested).toBe(0);
    expect(world.json("db", "check").ok).toBe(true);
  });
});
