import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Arguments, alsoUpstream, sessionsOf, timeCase, timeEach } from "./cases.ts";
import { repeat, runOnce } from "./measure.ts";
import type { Program, Programs } from "./programs.ts";

const both = (...args: string[]) => alsoUpstream(...args, "--no-sync");
const ours = (...args: string[]): Arguments => ({ decant: [...args, "--no-sync"] });
const searchFor = (query: string): Arguments => ({ ...both("search", query), deja: ["search", query] });

export const EVERYDAY: Record<string, Arguments> = {
  "`ls`": { ...both("ls"), deja: ["last"] },
  "`search error` (common)": searchFor("error"),
  "`search websocket` (rarer)": searchFor("websocket"),
  "`stats`": { ...both("stats"), deja: ["stats"], ccusage: ["--offline"] },
};

const OTHERS: Record<string, Arguments> = {
  "`search` for a phrase": searchFor('"the test"'),
  "`search src/main.ts`": searchFor("src/main.ts"),
  "`ls`, syncing first": alsoUpstream("ls"),
  "`stats --by day`": both("stats", "--by", "day"),
  "`project ls`": both("project", "ls"),
  "`files`": both("files"),
  "`tool stats`": both("tool", "stats"),
  "`mcp stats`": both("mcp", "stats"),
  "`db info`": alsoUpstream("db", "info"),
  "`ls --contains`, no match": ours("ls", "--contains", "no such text"),
  "`secrets`": ours("secrets"),
  "`tombstones ls`": ours("tombstones", "ls"),
  "`state export`": ours("state", "export"),
  "`db check`": ours("db", "check"),
};

export async function timeCases(programs: Programs, cases: Record<string, Arguments>): Promise<void> {
  for (const [label, args] of Object.entries(cases)) await timeCase(programs, label, args);
}

export const isDecant = ({ name }: Program) => name === "decant" || name === "deno" || name === "upstream";

export async function timeReading(programs: Programs, scratch: string): Promise<void> {
  await timeCases(programs, { ...EVERYDAY, ...OTHERS });
  const longest = sessionsOf(programs.decant).reduce((a, b) => (b.message_count > a.message_count ? b : a));
  await timeEach(programs, `\`show\`, ${longest.message_count} messages`, (program) => {
    const id =
      isDecant(program) &&
      sessionsOf(program).find((one) => one.source_session_id === longest.source_session_id)?.id;
    return id ? repeat(() => runOnce(program, ["show", String(id), "--no-sync"])) : undefined;
  });

  const out = join(scratch, "out");
  const writing = { prepare: () => rmSync(out, { recursive: true, force: true }), runs: 3 };
  await timeCase(programs, "`export --all`", both("export", "--all", "--out", out), writing);
  await timeCase(
    programs,
    "`export --all --as jsonl`",
    ours("export", "--all", "--as", "jsonl", "--out", out),
    writing,
  );
  await timeCase(programs, "`db backup`", ours("db", "backup", out), writing);
  writing.prepare();
}
