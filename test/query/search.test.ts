import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openCore, withCore } from "../support/core.ts";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";

const day = (number) => ({ timestamp: `2026-03-${number}T12:00:00Z` });

describe("matching", () => {
  const TEXTS = {
    path: "Open src/db.ts now",
    scattered: "The src folder has a db and a ts file; the user has a name; force it with a lease; plain C",
    member: "git config user.name Ada",
    flag: "git push --force-with-lease",
    cpp: "Written in C++ AND Rust, NOT (Go)",
    quote: 'She said "stop',
    star: "select * from t",
    arrow: "x => y → z 🦄",
    dots: "Wait…",
    unequal: "a ≠ b",
    chinese: "今天的数据库迁移失败了",
    japanese: "東京都のサーバーを再起動する",
    korean: "데이터베이스 오류",
    accents: "Ein Café in der Straße; ΟΔΟΣ; naïve",
    colored: "\x1b[1;31mfatal\x1b[0m: no re\x1b[Kmote",
    phrase: "connection\n  reset by peer",
    reversed: "reset the connection",
    snake: "call parse_query_string",
  };
  const world = new World({ isKept: true });
  let [core, names] = [];

  beforeAll(async () => {
    for (const [name, text] of Object.entries(TEXTS)) world.claude(name, [claude.result("c1", text)]);
    core = await openCore(world);
    await core.sync();
    names = new Map((await core.sessions()).map((one) => [one.id, one.source_session_id]));
  });

  afterAll(() => {
    core.archive.close();
    world.remove();
  });

  test.each([
    ["src/db.ts", "path"],
    ["db.ts", "path"],
    ["user.name", "member"],
    ["--force-with-lease", "flag"],
    ["C++", "cpp"],
    ["AND rust", "cpp"],
    ["NOT (go)", "cpp"],
    ["rust OR lease", ""],
    ["NEAR(a b)", ""],
    ["body:rust", ""],
    ['"', "quote"],
    ["*", "star"],
    ["=>", "arrow"],
    ["→", "arrow"],
    ["🦄", "arrow"],
    ["…", "dots"],
    ["≠", "unequal"],
    ["据库", "chinese"],
    ["库据", ""],
    ["バー", "japanese"],
    ["ハー", ""],
    ["京都 起動", "japanese"],
    ["베이", "korean"],
    ["CAFE strasse οδος NAIVE", "accents"],
    ["cafe\u0301", "accents"],
    ["fatal remote", "colored"],
    ["connection reset", "phrase reversed"],
    ["connection walrus", ""],
    ['"connection reset"', "phrase"],
    ["“connection reset”", "phrase"],
    ['"connection res', "phrase reversed"],
    ['"connection res"', ""],
    ["reset conn", "phrase reversed"],
    ["conn reset", ""],
    ["onnection", ""],
    ["parse_query", "snake"],
    ["query", "snake"],
  ])("%s finds: %s", async (query, expected) => {
    const { results } = await core.search(query);
    expect(
      results
        .map((hit) => names.get(hit.session_id))
        .sort()
        .join(" "),
    ).toBe(expected);
  });

  test.each([
    ["src/db.ts", "Open [src/db.ts] now"],
    ["strasse cafe", "Ein [Café] in der [Straße]; ΟΔΟΣ; naïve"],
    ["据库", "今天的数[据库]迁移失败了"],
    ['"connection reset" pe', "[connection reset] by [peer]"],
    ["🦄", "x => y → z [🦄]"],
  ])("%s is marked as it was written", async (query, snippet) => {
    expect((await core.search(query)).results).toMatchObject([{ snippet }]);
  });

  test.each([
    [" ", /empty/],
    ["x".repeat(4097), /longer than 4096/],
  ])("a blank or overlong query is refused", async (query, message) => {
    await expect(core.search(query)).rejects.toThrow(message);
  });
});

test("a snippet is one line around the first match, however long the text and whatever folding does before it", () =>
  withCore(async (core, world) => {
    world.claude("s", [
      claude.user(`${"ß… ﬁ\n".repeat(5000)}the\nwalrus \uE000sleeps ${"on ".repeat(5000)}`),
    ]);
    await core.sync();
    const [{ snippet }] = (await core.search("walrus")).results;
    expect(snippet).toMatch(/^….* the \[walrus\] sleeps on .*…$/);
    expect(snippet.length).toBeLessThan(210);
  }));

describe("ranking", () => {
  test("titles and what people wrote come before what models and tools did, then the newest first", () =>
    withCore(async (core, world) => {
      world.claude("injected", [claude.user("walrus injected", { isMeta: true, ...day(19) })]);
      world.claude("output", [claude.result("c1", "walrus output", day(18))]);
      world.claude("input", [claude.call("c2", "Bash", { command: "walrus input" }, day(17))]);
      world.claude("reasoning", [
        claude.assistant([{ type: "thinking", thinking: "walrus reasoning" }], day(16)),
      ]);
      world.subagent("absent", "a1", [claude.user("walrus delegated", day(15))]);
      world.claude("reply", [claude.assistant("walrus reply", day(14))]);
      world.claude("newer", [claude.user("walrus newer", day(13))]);
      world.claude("older", [claude.user("walrus older", day(12))]);
      world.claude("title", [claude.user("x", day(11)), { type: "ai-title", aiTitle: "walrus title" }]);
      await core.sync();
      expect((await core.search("walrus")).results.map(({ snippet }) => snippet.split(" ").at(-1))).toEqual([
        ...["title", "newer", "older", "delegated", "reply", "reasoning", "input", "output", "injected"],
      ]);
    }));

  test("one session cannot flood the first page, not even through its subagents", () =>
    withCore(async (core, world) => {
      world.claude(
        "loud",
        Array.from({ length: 50 }, () => claude.user("walrus", day(20))),
      );
      for (let at = 0; at < 10; at++)
        world.subagent("loud", `a${at}`, claude.exchange("walrus", "walrus", day(20)));
      world.claude("quiet", [claude.result("c1", "a walrus")]);
      await core.sync();
      const { results } = await core.search("walrus", { limit: 4 });
      expect(results.map(({ snippet }) => snippet)).toEqual([
        "[walrus]",
        "[walrus]",
        "[walrus]",
        "a [walrus]",
      ]);
    }));

  test("archived sessions and their subagents never appear", () => {
    const world = new World();
    world.claude("hidden-session", [claude.user("walrus =>"), { type: "ai-title", aiTitle: "walrus" }]);
    world.subagent("hidden-session", "a1", [claude.user("walrus =>")]);
    expect(world.json("search", "walrus")).toHaveLength(3);
    world.ok("archive", "hidden-session");
    for (const args of [["walrus"], ["walrus", "--include-archived"], ["walrus", "--archived"], ["=>"]])
      expect(world.json("search", ...args)).toEqual([]);
  });
});

test.each(["walrus", '"the walrus"'])(
  "pages of %s join up to the whole list, and the total is capped",
  (query) =>
    withCore(async (core, world) => {
      const said = (at) => (at % 3 ? claude.result(`c${at}`, "the walrus") : claude.user("walrus, the"));
      for (const name of ["a", "b", "c"])
        world.claude(
          name,
          Array.from({ length: 450 }, (_, at) => said(at)),
        );
      await core.sync();
      const total = query === "walrus" ? 1350 : 900;
      const { results: all } = await core.search(query);
      expect(new Set(all.map((hit) => hit.block_id)).size).toBe(total);
      for (const offset of [0, 400, 800, 1200]) {
        expect(await core.search(query, { offset, limit: 400, include_total: true })).toEqual({
          results: all.slice(offset, offset + 400),
          has_more: offset + 400 < total,
          total: Math.min(total, 1000),
          total_is_capped: total > 1000,
        });
      }
    }),
);

test("a short page of a common word is the start of the whole list", () =>
  withCore(async (core, world) => {
    for (let at = 0; at < 8; at++) {
      const outputs = Array.from({ length: 150 }, () => claude.result("c1", "walrus"));
      world.claude(`s${at}`, [...outputs, ...Array.from({ length: at }, () => claude.user("walrus"))]);
    }
    await core.sync();
    const { results: all } = await core.search("walrus");
    for (const limit of [5, 17, 18, 25])
      expect((await core.search("walrus", { limit })).results).toEqual(all.slice(0, limit));
    expect(await core.search("walrus", { limit: 5, include_total: true })).toMatchObject({ total: 1000 });
  }));

test("a hit's place opens that message, and filters narrow the search", () => {
  const world = new World();
  world.claude("a", [
    ...claude.exchange("One"),
    claude.call("c1", "Bash", {}),
    claude.result("c1", "a walrus"),
  ]);
  world.claude("b", [claude.user("walrus", { cwd: "/srv/app-2" })]);
  const [hit, ...others] = world.json("search", "walrus", "--project", "/srv/app");
  expect(others).toEqual([]);
  expect(hit).toMatchObject({
    role: "tool",
    block_type: "tool_result",
    href: `/sessions/${hit.session_id}#message-3`,
  });
  const { messages } = world.json("show", hit.session_id, "--offset", hit.message_seq, "--limit", 1);
  expect(messages).toMatchObject([{ blocks: [{ tool_result: "a walrus" }] }]);
});

test("the command takes flags and operators as words", () => {
  const world = new World();
  world.claude("s", [claude.user('git push --force-with-lease AND "so on" * --json')]);
  for (const words of [["--force-with-lease"], ["AND", "push"], ['"'], ["*"], ["--", "--json"]])
    expect(world.ok("search", ...words)).toMatch(/^1\t.*\[/);
});
