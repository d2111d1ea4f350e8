// Times Decant beside its peers. docs/performance.md describes the variables.
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { formatBytes, plural } from "../../src/format.ts";
import { timeChanging } from "./changing.ts";
import { timeRoutes } from "./http.ts";
import { bytesUnder, filesUnder } from "./measure.ts";
import { programsFor } from "./programs.ts";
import { EVERYDAY, timeCases, timeReading } from "./reading.ts";
import { timeHugeFile, timeTinySessions } from "./shapes.ts";
import { timeSyncing } from "./syncing.ts";
import { printHeading } from "./table.ts";

const corpora = process.env.BENCH_CORPUS?.split(delimiter).filter(Boolean) ?? [];
const skipped = process.env.BENCH_SKIP?.split(",") ?? [];
const wants = (part: "corpus" | "reading" | "http" | "changing" | "deno" | "tiny" | "huge") =>
  !skipped.includes(part);

async function inScratch(work: (scratch: string) => Promise<void>): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "decant-bench-"));
  mkdirSync(join(scratch, "home"));
  await work(scratch).finally(() => rmSync(scratch, { recursive: true, force: true }));
}

async function timeCorpus(source: string, scratch: string): Promise<void> {
  // A copy, because lines get appended to it.
  const corpus = join(scratch, "corpus");
  cpSync(source, corpus, { recursive: true });
  const bytes = bytesUnder(corpus);
  const programs = programsFor(corpus, bytes, scratch);
  if (!wants("deno")) programs.deno = undefined;
  printHeading(`${formatBytes(bytes)} in ${plural(filesUnder(corpus).length, "file")}`);
  await timeSyncing(programs, corpus);
  await (wants("reading") ? timeReading(programs, scratch) : timeCases(programs, EVERYDAY));
  if (wants("http")) await timeRoutes(programs);
  if (wants("changing")) await timeChanging(programs);
}

const last = corpora.at(-1);
if (last === undefined) {
  console.error("Set BENCH_CORPUS to a folder that holds claude/projects and codex/sessions.");
  process.exit(2);
}
console.log(
  `${plural(availableParallelism(), "core")} of ${cpus()[0]?.model}. Medians of whole processes; (n×) is a peer's time over Decant's.`,
);
for (const corpus of wants("corpus") ? corpora : [])
  await inScratch((scratch) => timeCorpus(corpus, scratch));
if (wants("tiny")) await inScratch(timeTinySessions);
if (wants("huge")) await inScratch((scratch) => timeHugeFile(last, scratch));
