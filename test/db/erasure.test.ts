import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

// Each starts differently, since the index stores a term as its difference from the one before.
const PLANTED = {
  prompt: "Aqzpromptword",
  toolInput: "Bqzinputword",
  toolResult: "Cqzresultword",
  title: "Dqztitleword",
  formerTitle: "Eqzformertitle",
  system: "Fqzsystemword",
  brokenLine: "Gqzbrokenword",
  fileName: "Hqzfilename",
  project: "Iqzprojectname",
  subagent: "Jqzsubagentword",
  sidecar: "Kqzsidecarword",
  spill: "Lqzspillword",
  rewritten: "Mqzrewrittenword",
  halfWritten: "Nqzhalfwritten",
  toolName: "Oqztoolname",
  branch: "Pqzbranchname",
};

/** FTS5 rewrites an index by itself once a tenth of it is deleted, which would hide a fault. */
const padding = () => Array.from({ length: 300 }, (_, at) => claude.user(`ordinary line ${at}`));

/** A session with a word in every place that text can be, stored over several syncs. */
function plant(world) {
  const id = newId();
  const where = { cwd: `/srv/${PLANTED.project}`, gitBranch: PLANTED.branch };
  const opening = claude.user(`my password is ${PLANTED.prompt}`, where);
  const path = world.claude(id, [
    opening,
    claude.user(PLANTED.rewritten),
    { type: "ai-title", aiTitle: PLANTED.formerTitle },
  ]);
  world.ok("sync");
  world.claude(id, [
    opening,
    claude.call("toolu_1", `mcp__${PLANTED.toolName}__run`, { command: `login ${PLANTED.toolInput}` }),
    claude.result("toolu_1", PLANTED.toolResult),
    claude.call("toolu_2", "Read", { file_path: `/srv/${PLANTED.fileName}.txt` }),
    claude.result(
      "toolu_2",
      "<persisted-output>\nSaved to: /x/tool-results/toolu_2.txt\n</persisted-output>",
    ),
    claude.system(PLANTED.system),
    `{"broken": "${PLANTED.brokenLine}`,
    { type: "custom-title", customTitle: PLANTED.title },
    ...claude.spawn("toolu_3", "a1"),
  ]);
  world.append(path, `{"type":"user","message":"${PLANTED.halfWritten}`);
  world.subagent(id, "a1", claude.exchange(PLANTED.subagent), { sidecar: { description: PLANTED.sidecar } });
  world.write(join(world.claudeDir, "-srv-app", id, "tool-results", "toolu_2.txt"), PLANTED.spill);
  expect(world.run(["sync"]).code).toBe(3);
  return id;
}

/** The ends of the stored blocks, which compression hides from a search for words. */
async function blockEndings(world, sourceIdPattern) {
  const owners = "select id from session where source_session_id like ?1";
  const rows = await world.sql(
    `select data from block where session_id in (${owners})
     union all select tail from file_version where tail is not null and session_id in (${owners})`,
    [sourceIdPattern],
  );
  return rows.map(({ data }) => Buffer.from(data).subarray(-24));
}

const leftovers = (world, needles) => needles.filter((needle) => world.filesHolding(needle).length > 0);

async function expectErasure(world) {
  const bystander = newId();
  world.codex(bystander, [codex.header(bystander), ...codex.turn("an unrelated question")]);
  world.claude(newId(), padding());
  const id = plant(world);
  const words = Object.values(PLANTED);
  const blocks = await blockEndings(world, `%${id}`);
  for (const word of words.filter((one) => one !== PLANTED.sidecar)) {
    expect(world.sourceIds("--contains", word), word).toHaveLength(1);
  }
  expect(blocks.length).toBeGreaterThanOrEqual(6);
  expect(leftovers(world, blocks)).toEqual(blocks);
  expect(leftovers(world, [PLANTED.toolResult, PLANTED.spill])).toHaveLength(2);

  expect(world.json("delete", id, "--yes").erased).toBe(true);

  expect(leftovers(world, [...words, ...blocks])).toEqual([]);
  world.ok("sync");
  expect(leftovers(world, [...words, ...blocks])).toEqual([]);
  expect(world.json("search", "unrelated")).toHaveLength(1);
  expect(world.json("db", "check").problems).toEqual([]);
}

describe("a deletion leaves nothing in the archive's files", () => {
  it("before any vacuum", () => expectErasure(new World()));

  it("while serve has the archive open", async () => {
    const world = new World();
    const server = world.start(["serve", "--port", "0", "--no-sync"]);
    onTestFinished(() => server.child.kill() && server.done);
    await vi.waitFor(() => expect(server.output.stdout + server.output.stderr).toContain("http://"), {
      timeout: 30_000,
    });
    await expectErasure(world);
  });

  it("nor in a backup that a killed upgrade left behind", () => {
    const world = new World();
    const id = plant(world);
    world.ok("db", "backup", join(world.home, "copy.db"));
    writeFileSync(`${world.db}-before-upgrade`, readFileSync(join(world.home, "copy.db")));
    world.ok("delete", id, "--yes");
    expect(leftovers(world, Object.values(PLANTED))).toEqual([]);
  });

  it("nor of a title that the deleted file held for another session", () => {
    const world = new World();
    const [titled, holder] = [newId(), newId()];
    const records = padding();
    world.claude(titled, records);
    world.claude(holder, [
      { type: "summary", summary: PLANTED.title, leafUuid: records[1].uuid },
      claude.user("next"),
    ]);
    expect(world.json("show", titled).summary.title).toBe(PLANTED.title);
    world.ok("delete", holder, "--yes");
    expect(leftovers(world, [PLANTED.title])).toEqual([]);
  });

  it("nor in the middle of pages that were rebalanced", () => {
    const world = new World();
    let seed = 6;
    const random = (below) => {
      seed = (seed * 48271) % 2147483647;
      return seed % below;
    };
    const noise = (length) => Array.from({ length }, () => String.fromCharCode(97 + random(26))).join("");
    const tagOf = (at) => `zq${at}x`;
    const paths = Array.from({ length: 400 }, (_, at) => world.claude(`session-${at}`, []));
    // Rows that keep changing size make SQLite move their neighbours about.
    for (let round = 0; round < 6; round++) {
      for (const [at, path] of paths.entries()) {
        if (round > 0 && random(2) === 0) continue;
        world.append(path, [
          claude.call(`toolu_${noise(8)}`, "Read", { file_path: `/${tagOf(at)}/${noise(random(200))}` }),
          { type: "ai-title", aiTitle: `${tagOf(at)} ${noise(random(300))}` },
        ]);
      }
      world.ok("sync");
    }
    const doomed = paths.map((_, at) => at).filter(() => random(2) === 0);
    world.ok("delete", "--yes", ...doomed.map((at) => `session-${at}`));

    const left = new Set(readFileSync(world.db, "latin1").match(/zq\d+x/g));
    expect(doomed.map(tagOf).filter((tag) => left.has(tag))).toEqual([]);
    expect(left.size).toBe(paths.length - doomed.length);
    expect(world.json("db", "check").problems).toEqual([]);
  });
});
