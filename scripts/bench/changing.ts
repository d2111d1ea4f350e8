import { SYNC, sessionsOf, timeCase, timeEach } from "./cases.ts";
import { startServer } from "./http.ts";
import { type Measure, repeat, runOnce } from "./measure.ts";
import type { Program, Programs } from "./programs.ts";

const SINGLE_RUNS = 9;
const BATCH_SIZE = 200;

const isOurs = ({ name }: Program) => name === "decant" || name === "deno";

/** Comes last, since it takes sessions out of every program's store. */
export async function timeChanging(programs: Programs): Promise<void> {
  const victims = sessionsOf(programs.decant).map((one) => one.source_session_id);
  const [singles, batch] = [
    victims.slice(0, SINGLE_RUNS),
    victims.slice(SINGLE_RUNS, SINGLE_RUNS + BATCH_SIZE),
  ];
  const one = ["--no-sync", singles[0] ?? ""];
  await timeCase(
    programs,
    "`archive` one session",
    { decant: ["archive", ...one] },
    {
      prepare: (program) => runOnce(program, ["unarchive", ...one]),
    },
  );

  await timeEach(programs, "Delete one session", (program) => {
    const command = isOurs(program)
      ? ["delete", "--yes", "--no-sync"]
      : program.name === "deja" && ["forget", "--session"];
    return command
      ? repeat((run) => runOnce(program, [...command, singles[run] ?? ""]), singles.length)
      : undefined;
  });
  await timeEach(programs, `Delete ${batch.length} sessions`, (program) => {
    if (program.name === "upstream") return deleteByApi(program, batch);
    return isOurs(program)
      ? repeat(() => runOnce(program, ["delete", "--yes", "--no-sync", ...batch]), 1)
      : undefined;
  });
  await timeCase(programs, "`db vacuum`", { decant: ["db", "vacuum"] }, { runs: 1 });
  await timeRules(programs);
}

/** Upstream has no batch, and its text stays in the file until a vacuum, which is therefore counted. */
async function deleteByApi(program: Program, sourceIds: string[]): Promise<Measure> {
  const ids = sessionsOf(program).flatMap(({ id, source_session_id }) =>
    sourceIds.includes(source_session_id) ? id : [],
  );
  const server = await startServer(program);
  let milliseconds = 0;
  try {
    for (const id of ids)
      milliseconds += (await server.request(`/api/sessions/${id}/state`, { state: "deleted" })).milliseconds;
  } finally {
    await server.stop();
  }
  return { milliseconds: milliseconds + runOnce(program, ["db", "vacuum"]).milliseconds };
}

const RULES = [
  ["delete", "--older-than", "20y"],
  ["delete", "--project", "/srv/clients/one"],
  ["delete", "--project", "/srv/clients/two", "--older-than", "30d"],
  ["delete", "--archived", "--older-than", "10y"],
  ["archive", "--older-than", "15y"],
  ["archive", "--model", "no-such-model"],
  ["archive", "--tool", "codex", "--to", "2001-01-01"],
  ["archive", "--project", "/srv/scratch"],
  ["keep", "--project", "/srv/research"],
  ["keep", "--from", "2026-01-01", "--tool", "codex"],
];

async function timeRules({ decant }: Programs): Promise<void> {
  await timeCase({ decant }, "Sync, nothing new, no rules", SYNC, { runs: 60 });
  for (const rule of RULES) runOnce(decant, ["rules", "add", ...rule, "--yes"]);
  await timeCase({ decant }, `Sync, nothing new, ${RULES.length} rules`, SYNC, { runs: 60 });
}
