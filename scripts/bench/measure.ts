import { statSync } from "node:fs";
import { join } from "node:path";
import type { Program } from "./programs.ts";

export interface Measure {
  milliseconds: number;
  peakBytes?: number | undefined;
}

const MAX_RUNS = 15;
/** No further run starts once a case has taken this long. */
const BUDGET_MS = 8000;

// GNU time, because a child's own figure includes this process's peak from before it started.
const PEAK_REPORTER = process.platform === "linux" && Bun.which("time") ? ["time", "-f", "peak %M"] : [];

/** One whole process. A failure ends the benchmark, since its time would mean nothing. */
export function runOnce(program: Program, args: string[], input = ""): Measure & { stdout: string } {
  const start = performance.now();
  const result = Bun.spawnSync([...PEAK_REPORTER, ...program.command, ...args], {
    env: program.env,
    stdin: Buffer.from(input),
    cwd: program.store,
  });
  const milliseconds = performance.now() - start;
  if (!result.success)
    throw new Error(`${program.name} ${args.join(" ")} failed: ${result.stderr.toString().slice(0, 500)}`);
  const peakBytes = Number(/peak (\d+)\n$/.exec(result.stderr.toString())?.[1] ?? 0) * 1024;
  return { milliseconds, peakBytes, stdout: result.stdout.toString() };
}

/** The median time and the highest peak of several runs. */
export async function repeat(
  once: (run: number) => Measure | Promise<Measure>,
  most = MAX_RUNS,
): Promise<Measure> {
  const runs: Measure[] = [];
  for (const start = performance.now(); runs.length < most && performance.now() - start < BUDGET_MS; ) {
    runs.push(await once(runs.length));
  }
  const times = runs.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  const peak = Math.max(...runs.map(({ peakBytes = 0 }) => peakBytes));
  return { milliseconds: times[times.length >> 1] ?? Number.NaN, peakBytes: peak || undefined };
}

export function filesUnder(folder: string, pattern = "**/*"): { path: string; size: number }[] {
  const paths = [...new Bun.Glob(pattern).scanSync({ cwd: folder, dot: true })].sort();
  return paths.map((path) => ({ path: join(folder, path), size: statSync(join(folder, path)).size }));
}

export const bytesUnder = (folder: string) => filesUnder(folder).reduce((sum, { size }) => sum + size, 0);
