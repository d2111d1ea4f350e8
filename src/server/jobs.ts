// The work that `watch` and `serve` do off their main thread. Each job takes the archive and plain data.
import type { Archive, Db } from "../db/connection.ts";
import { finishErasure } from "../db/erasure.ts";
import { vacuum } from "../db/maintenance.ts";
import { liftTombstones, planLift } from "../lifecycle/lift.ts";
import { planChange } from "../lifecycle/plan.ts";
import { applyRuleChange, previewRuleChange } from "../lifecycle/rules.ts";
import { applyPlan } from "../lifecycle/state.ts";
import { listTombstones } from "../lifecycle/tombstones.ts";
import { type Page, readOutline, streamMessages } from "../query/detail.ts";
import { readFileUsage } from "../query/files.ts";
import { search } from "../query/search.ts";
import { type ListOptions, listSessionIds, listSessions, paletteEntries } from "../query/sessions.ts";
import { listProjects, readByDimension, readTotals } from "../query/stats.ts";
import { readStorage } from "../query/storage.ts";
import { readMcpUsage, readToolUsage } from "../query/tools.ts";
import type { Filters, Summary } from "../shapes.ts";

const reading =
  <Args extends unknown[], Result>(query: (db: Db, ...args: Args) => Promise<Result>) =>
  (archive: Archive, ...args: Args) =>
    archive.read((db) => query(db, ...args));

async function listWithTotal(db: Db, options: ListOptions & { limit: number; include_total?: boolean }) {
  const sessions = await listSessions(db, options);
  if (!options.include_total) return { sessions, total: null };
  // Counting again can mean a second scan for secrets.
  const isWhole = !options.offset && sessions.length < options.limit;
  const all = isWhole ? sessions : await listSessionIds(db, { ...options, limit: 0, offset: 0 });
  return { sessions, total: all.length };
}

export const READS = {
  sessions: reading(listWithTotal),
  sessionIds: reading(listSessionIds),
  outline: reading(readOutline),
  /** As JSON, without the array's brackets. */
  messages: async (archive: Archive, summary: Summary, page: Page) =>
    JSON.stringify(await Array.fromAsync(streamMessages(archive, summary, page))).slice(1, -1),
  palette: reading(paletteEntries),
  search: reading(search),
  totals: reading(readTotals),
  byDimension: reading(readByDimension),
  projects: reading(listProjects),
  tools: reading(readToolUsage),
  mcpServers: reading(readMcpUsage),
  files: reading(readFileUsage),
  storage: readStorage,
  plan: reading(planChange),
  rulePreview: reading(previewRuleChange),
  tombstones: reading(listTombstones),
  secrets: reading(async (db, filters: Filters) =>
    (await import("../query/secrets.ts")).findSecretsInArchive(db, filters),
  ),
};

export const WRITES = {
  applyPlan,
  applyRuleChange,
  finishErasure,
  async vacuum(archive: Archive) {
    // Only a transaction checks that the archive is still of this release.
    await archive.read(async () => {});
    return vacuum(archive);
  },
  lift: (archive: Archive, sourceIds: string[]) =>
    archive.write(async (db) => {
      const rows = await planLift(db, sourceIds);
      await liftTombstones(db, rows);
      return rows.map(({ tool, sourceSessionId }) => ({ tool, source_session_id: sourceSessionId }));
    }),
};

type Jobs = typeof READS & typeof WRITES;

export type ReadName = keyof typeof READS;
export type WriteName = keyof typeof WRITES;
export type ArgsOf<Name extends keyof Jobs> =
  Parameters<Jobs[Name]> extends [unknown, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

export function runJob(archive: Archive, name: keyof Jobs, args: unknown[]): Promise<unknown> {
  const job = { ...READS, ...WRITES }[name] as (archive: Archive, ...args: unknown[]) => Promise<unknown>;
  return job(archive, ...args);
}
