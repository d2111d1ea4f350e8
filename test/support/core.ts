// The reading side of the core without a process for each step, for tests that take thousands of steps.
import { readSession } from "../../src/query/detail.ts";
import { exportSessions } from "../../src/query/export-folder.ts";
import { search } from "../../src/query/search.ts";
import { listSessions } from "../../src/query/sessions.ts";
import { readTotals } from "../../src/query/stats.ts";
import { openInProcess } from "./in-process.ts";
import { World } from "./world.ts";

export async function openCore(world) {
  const { archive, sync } = await openInProcess(world, { isKept: true });
  return {
    archive,
    sync,
    sessions: () => archive.read((db) => listSessions(db, { include_subagents: true })),
    show: (id, page) => archive.read((db) => readSession(db, id, page)),
    totals: () => archive.read((db) => readTotals(db)),
    search: (query, options = {}) =>
      archive.read((db) =>
        search(db, { query, limit: 0, include_subagents: true, marks: ["[", "]"], ...options }),
      ),
    export: (ids, format, folder) => exportSessions(archive, ids, format, { folder, sources: [] }),
  };
}

/** A world of its own for one run of a property. */
export async function withCore(use) {
  const world = new World({ isKept: true });
  const core = await openCore(world);
  try {
    await use(core, world);
  } finally {
    core.archive.close();
    world.remove();
  }
}

/** DECANT_TEST_RUNS multiplies the runs of a property, and DECANT_TEST_SEED changes its inputs. */
export const seeded = (runs) => ({
  seed: Number(process.env.DECANT_TEST_SEED ?? 1),
  numRuns: runs * Number(process.env.DECANT_TEST_RUNS ?? 1),
});
