// Gives upstream Decant's marks our identities. Where the two differ, the file that was marked decides.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { SPAWN_TOOL } from "../lifecycle/identity.ts";
import type { Tool } from "../shapes.ts";
import { type Json, label, object } from "../sources/json.ts";
import { readers } from "../sources/readers.ts";
import type { Header } from "../sources/types.ts";
import { readRecords } from "../sync/chunks.ts";
import { discover } from "../sync/discover.ts";
import type { Root } from "../sync/roots.ts";
import { byKey } from "./merge.ts";
import { check, instant, keyOf, parentKeyOf, type State, type TombstoneEntry } from "./state-file.ts";
import type { UpstreamRows } from "./upstream-database.ts";

export interface Translation {
  state: State;
  /** Upstream's names for marked subagents whose file, and so whose root, is not known. */
  unplaced: string[];
}

type Row = UpstreamRows["marks"][number];
type Mark = Row & { tool: Tool };
type Source = UpstreamRows["sources"][number] & { tool: Tool };
type Placed = Mark & { header: Header };

const isOurTool = <T extends { tool: string }>(row: T): row is T & { tool: Tool } =>
  Object.hasOwn(readers, row.tool);

const isSubagentName = ({ tool, id }: Mark) => tool === "claude_code" && id.startsWith("agent-");

const stemOf = (path: string) => basename(path, ".jsonl");

const timeOf = ({ id, at }: Pick<Row, "id" | "at">) =>
  check(instant, at.replace(/^(\S+) (\S+)$/, "$1T$2Z"), [id, "updated_at"]);

export async function translate(rows: UpstreamRows, roots: Root[]): Promise<Translation> {
  const odd = rows.marks.find(({ state, id }) => !id || !["archived", "deleted"].includes(state));
  if (odd) throw new Error(`it has a mark that is not understood: "${odd.state}" for "${odd.id}"`);
  const marks = rows.marks.filter(isOurTool).map((mark) => ({ ...mark, at: timeOf(mark) }));
  const filed = await fileSkippedSources(marks, rows.sources.filter(isOurTool));
  const nearby = marks.some(isSubagentName) ? discover(roots).files.map(({ path }) => path) : [];
  const namesakes = Map.groupBy(nearby, stemOf);

  const placed: Placed[] = [];
  const unplaced: string[] = [];
  for (const mark of marks) {
    const known = mark.state === "deleted" ? filed.get(mark) : mark.path ? [mark.path] : undefined;
    const found = isSubagentName(mark) ? namesakes.get(mark.id) : undefined;
    const paths = known ?? (found?.length === 1 ? found : undefined);
    const headers = await Array.fromAsync(paths ?? [], (path) => headerOf(mark.tool, path));
    const named = headers.filter((header) => header !== undefined).filter((one) => one.rootSourceId !== "");
    if (named.length === 0 && paths?.length !== 0) {
      if (isSubagentName(mark)) unplaced.push(mark.id);
      else named.push({ sourceSessionId: mark.id, isSubagent: false });
    }
    for (const header of named) placed.push({ ...mark, header });
  }

  const live = new Set(rows.liveSpawnIds);
  // A deleted fork repeats its original's calls, and their subagents are the original's.
  const spawns = rows.marks.filter(({ tool, id }) => tool === SPAWN_TOOL && !live.has(id));
  return { state: stateOf(placed, spawns), unplaced };
}

/**
 * The files that each `deleted` mark was meant for. Upstream later skips every file that it gives the
 * same id, such as the parent of a deleted Codex fork, so only those skipped first count.
 */
async function fileSkippedSources(marks: Mark[], sources: Source[]): Promise<Map<Mark, string[]>> {
  const deleted = new Map(
    marks.filter(({ state }) => state === "deleted").map((mark) => [`${mark.tool} ${mark.id}`, mark]),
  );
  const skipped = sources.filter(({ status }) => status === "skipped_deleted");
  const owners = await Array.fromAsync(skipped, async ({ tool, path }) =>
    (await upstreamIdsOf(tool, path)).map((id) => deleted.get(`${tool} ${id}`)).find(Boolean),
  );
  const filed = new Map<Mark, string[]>();
  const groups = Map.groupBy(skipped, (_, at) => owners[at]);
  for (const [mark, files] of groups) {
    const first = files.map(({ at }) => at).sort()[0];
    const paths = files.filter(({ at }) => at === first).map(({ path }) => path);
    if (mark) filed.set(mark, paths);
  }

  // A fork whose file is gone no longer says whose id it had. A parent that was never skipped is not it.
  const strays = (groups.get(undefined) ?? []).filter(({ tool }) => tool === "codex");
  const others = sources.filter(({ tool, status }) => tool === "codex" && status !== "skipped_deleted");
  for (const { path } of strays.length > 0 ? others : []) {
    const mark = deleted.get(`codex ${(await headerOf("codex", path))?.sourceSessionId}`);
    if (!mark || filed.has(mark)) continue;
    const paths = strays.map((stray) => stray.path);
    filed.set(mark, paths);
  }
  return filed;
}

/** The ids that upstream may have given this file, the likeliest first. */
async function upstreamIdsOf(tool: Tool, path: string): Promise<(string | undefined)[]> {
  if (tool === "claude_code") return [stemOf(path)];
  let last: string | undefined;
  for await (const record of recordsOf(path))
    if (record.type === "session_meta") last = label(object(record.payload).id) ?? last;
  return [last, stemOf(path), (await headerOf(tool, path))?.sourceSessionId];
}

const headerOf = (tool: Tool, path: string) => readers[tool].identify(path, recordsOf(path));

/** Ends in an empty message, so that a file that is gone is still known by its path. */
async function* recordsOf(path: string): AsyncGenerator<Json> {
  try {
    if (statSync(path).isFile()) yield* readRecords({ path });
  } catch {
    // The agents remove their files, and the database may come from another machine.
  }
  yield* [{ type: "user" }, { type: "message" }];
}

function stateOf(placed: Placed[], spawns: Row[]): State {
  const entryOf = ({ tool, header, at }: Placed) => ({ tool, source_session_id: header.sourceSessionId, at });
  const { archived = [], deleted = [] } = Object.groupBy(placed, ({ state }) => state);
  const tombstones = byKey(
    deleted.map(
      (mark): TombstoneEntry => ({
        ...entryOf(mark),
        parent_source_id: mark.header.parentSourceId ?? mark.header.rootSourceId ?? null,
        ...{ with_parent: false, resumable: false, resumed: false, spawn_ids: [], keys: [] },
      }),
    ),
  );
  for (const entry of tombstones.values()) entry.with_parent = tombstones.has(parentKeyOf(entry));

  // A spawn tombstone is lifted with the session that made the call: the root, or a subagent deleted with it.
  const families = Map.groupBy(deleted, ({ header }) => header.rootSourceId ?? header.sourceSessionId);
  const ownerless: string[] = [];
  for (const spawn of spawns) {
    const root = /^\["([^"]*)",/.exec(spawn.id)?.[1] ?? "";
    const [family, at] = [families.get(root) ?? [], timeOf(spawn)];
    const member = family.find((one) => one.at === at) ?? family[0];
    const owner = tombstones.get(`claude_code ${root}`) ?? (member && tombstones.get(keyOf(entryOf(member))));
    (owner?.spawn_ids ?? ownerless).push(spawn.id);
  }

  const marks = byKey(
    archived.map((mark) => ({ ...entryOf(mark), state: "archived" as const, after_lift: false })),
  );
  return {
    marks: [...marks.values()].filter((mark) => !tombstones.has(keyOf(mark))),
    tombstones: [...tombstones.values()],
    spawn_ids: ownerless,
    rules: [],
  };
}
