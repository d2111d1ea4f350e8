// Histories of awkward shapes, made on the spot.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SYNC, sessionsOf, timeCase, timeEach } from "./cases.ts";
import { bytesUnder, filesUnder, repeat, runOnce } from "./measure.ts";
import { type Programs, programsFor } from "./programs.ts";
import { EVERYDAY, timeCases } from "./reading.ts";
import { replyLine, timeSyncing } from "./syncing.ts";
import { printHeading } from "./table.ts";

const TINY_SESSIONS = 20_000;
const PROJECTS = 200;
const HUGE_FILE_BYTES = 1e9;
const WORDS = [
  "error",
  "websocket",
  "migration",
  "timeout",
  "parser",
  "deploy",
  "cache",
  "review",
  "branch",
  "index",
  "query",
];

export async function timeTinySessions(scratch: string): Promise<void> {
  const corpus = join(scratch, "corpus");
  for (let at = 0; at < TINY_SESSIONS; at++) {
    const [sessionId, folder] = [
      crypto.randomUUID(),
      join(corpus, "claude", "projects", `-srv-${at % PROJECTS}`),
    ];
    const content = `Why does the ${WORDS[at % WORDS.length]} step fail in build ${at}?`;
    const timestamp = new Date(Date.UTC(2026, 0) + at * 600_000).toISOString();
    const prompt = {
      type: "user",
      uuid: crypto.randomUUID(),
      sessionId,
      cwd: `/srv/${at % PROJECTS}`,
      timestamp,
      message: { role: "user", content },
    };
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `${sessionId}.jsonl`),
      `${JSON.stringify(prompt)}\n${replyLine(sessionId, `Fixed in commit ${at}.`)}`,
    );
  }
  const programs = await timeShape("20,000 tiny sessions", corpus, scratch);
  const { decant } = programs;
  const half = sessionsOf(decant).flatMap(({ id }, at) => (at % 2 === 0 ? id : []));
  for (const [verb, title] of [
    ["archive", "Half of them archived"],
    ["delete", "10,000 tombstones"],
  ] as const) {
    printHeading(title);
    await timeEach({ decant }, `\`${verb}\` 10,000 ids on stdin`, () =>
      repeat(() => runOnce(decant, [verb, "-", "--yes", "--no-sync"], half.join("\n")), 1),
    );
    await timeCase({ decant }, "Sync, nothing new", SYNC);
    await timeCases({ decant }, EVERYDAY);
  }
}

/** The corpus's Claude Code transcripts end to end, again and again if they are too few. */
export async function timeHugeFile(source: string, scratch: string): Promise<void> {
  const corpus = join(scratch, "corpus");
  const folder = join(corpus, "claude", "projects", "-srv-huge");
  const path = join(folder, `${crypto.randomUUID()}.jsonl`);
  mkdirSync(folder, { recursive: true });
  const files = filesUnder(source, "claude/**/*.jsonl").filter(({ size }) => size > 0);
  for (let [at, bytes] = [0, 0]; bytes < HUGE_FILE_BYTES && files.length > 0; at++) {
    const file = files[at % files.length] as (typeof files)[number];
    appendFileSync(path, `${readFileSync(file.path, "utf8").trimEnd()}\n`);
    bytes += file.size;
  }
  const { decant } = await timeShape("One file of 1 GB", corpus, scratch);
  await timeCase({ decant }, "`show`, 100 messages from the middle", {
    decant: ["show", "1", "--offset", "90000", "--limit", "100", "--no-sync"],
  });
  await timeCase({ decant }, "Delete it", { decant: ["delete", "1", "--yes", "--no-sync"] }, { runs: 1 });
}

/** Beside deja-vu alone: upstream takes too long on these. */
async function timeShape(title: string, corpus: string, scratch: string): Promise<Programs> {
  const { decant, deja } = programsFor(corpus, bytesUnder(corpus), scratch);
  printHeading(title);
  await timeSyncing({ decant, deja }, corpus);
  await timeCases({ decant, deja }, EVERYDAY);
  return { decant, deja };
}
