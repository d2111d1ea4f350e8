import { appendFileSync } from "node:fs";
import { SYNC, timeCase } from "./cases.ts";
import { bytesUnder, filesUnder, runOnce } from "./measure.ts";
import { emptyStore, type Programs } from "./programs.ts";
import { printSizes } from "./table.ts";

/** An assistant's line, which also has to be priced. */
export function replyLine(sessionId: string, text: string): string {
  const id = crypto.randomUUID();
  const content = [{ type: "text", text }];
  const message = {
    id: `msg_${id}`,
    role: "assistant",
    model: "claude-sonnet-4-5",
    content,
    usage: { input_tokens: 9, output_tokens: 9 },
  };
  return `${JSON.stringify({ type: "assistant", uuid: id, sessionId, cwd: "/srv/bench", timestamp: new Date().toISOString(), message })}\n`;
}

export async function timeSyncing(programs: Programs, corpus: string): Promise<void> {
  const corpusBytes = bytesUnder(corpus);
  for (const program of Object.values(programs)) if (program) emptyStore(program);
  const first = await timeCase(programs, "First sync", SYNC, { prepare: emptyStore, runs: 3 });
  const each = (size: (name: keyof Programs) => number | undefined) =>
    Object.fromEntries(
      Object.values(programs).flatMap((program) => (program ? [[program.name, size(program.name)]] : [])),
    );
  printSizes(
    "Its peak memory",
    each((name) => first[name]?.peakBytes),
  );
  printSizes(
    "Archive size",
    each((name) => bytesUnder(programs[name]?.store ?? "")),
    corpusBytes,
  );
  await timeCase(programs, "Sync, nothing new", SYNC);

  const [largest] = filesUnder(corpus, "claude/projects/*/*.jsonl").sort((a, b) => b.size - a.size);
  if (!largest) return;
  const sessionId = largest.path.slice(largest.path.lastIndexOf("/") + 1, -".jsonl".length);
  await timeCase(programs, "Sync, one line appended to the largest file", SYNC, {
    prepare(program) {
      // Catches up with what was appended for the other programs.
      runOnce(program, program.name === "deja" ? ["index"] : ["sync"]);
      appendFileSync(largest.path, replyLine(sessionId, "One more line."));
    },
    runs: 7,
  });
  for (const program of Object.values(programs)) {
    if (program && program.name !== "ccusage")
      runOnce(program, program.name === "deja" ? ["index"] : ["sync"]);
  }
}
