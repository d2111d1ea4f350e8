import { type Measure, repeat, runOnce } from "./measure.ts";
import type { Program, ProgramName, Programs } from "./programs.ts";
import { printRow, type Results } from "./table.ts";

/** Each program's arguments. Deno takes Decant's; a program that is not named cannot do the job. */
export type Arguments = Partial<Record<Exclude<ProgramName, "deno">, string[]>>;

export const alsoUpstream = (...args: string[]): Arguments => ({ decant: args, upstream: args });

export const SYNC: Arguments = { ...alsoUpstream("sync"), deja: ["index"] };

interface Options {
  /** Untimed, before each run. */
  prepare?: (program: Program) => void;
  runs?: number;
}

/** Times one job in every program that can do it, and prints the row. */
export async function timeCase(
  programs: Programs,
  label: string,
  args: Arguments,
  { prepare, runs }: Options = {},
): Promise<Results> {
  return timeEach(programs, label, (program) => {
    const own = args[program.name === "deno" ? "decant" : program.name];
    if (!own) return undefined;
    return repeat(() => {
      prepare?.(program);
      return runOnce(program, own);
    }, runs);
  });
}

export async function timeEach(
  programs: Programs,
  label: string,
  measure: (program: Program) => Promise<Measure> | undefined,
): Promise<Results> {
  const results: Results = {};
  for (const program of Object.values(programs)) if (program) results[program.name] = await measure(program);
  printRow(label, results);
  return results;
}

export interface Listed {
  id: number;
  source_session_id: string;
  message_count: number;
}

/** Top-level sessions, in the order of their source ids, which is the same in every program and has nothing to do with size. */
export function sessionsOf(program: Program): Listed[] {
  const listed: Listed[] = JSON.parse(
    runOnce(program, ["ls", "--json", "--no-sync", "--limit", "1000000"]).stdout,
  );
  return listed.sort((a, b) => (a.source_session_id < b.source_session_id ? -1 : 1));
}
