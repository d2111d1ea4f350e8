import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./runtimes.ts";

/** Real recordings, which are not part of the project. Their tests are skipped without them, except in CI. */
export const REAL_TRANSCRIPTS =
  process.env.DECANT_TEST_TRANSCRIPTS ?? join(ROOT, "..", "shared", "transcripts");

export const hasRealTranscripts = existsSync(REAL_TRANSCRIPTS);

if (!hasRealTranscripts && process.env.DECANT_TEST_REQUIRE_ALL) {
  throw new Error(`the real transcripts are required, and ${REAL_TRANSCRIPTS} does not exist`);
}

export const sourcesOf = (set) => ({
  DECANT_CLAUDE_DIR: join(REAL_TRANSCRIPTS, set, "claude", "projects"),
  DECANT_CODEX_DIR: join(REAL_TRANSCRIPTS, set, "codex"),
});
