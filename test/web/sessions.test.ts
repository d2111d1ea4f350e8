import { rmSync } from "node:fs";
import { expect } from "vitest";
import { eventually, holdTransaction } from "../server/serving.ts";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";
import { browserTests, openUi, PHONE } from "./browser.ts";
import { manySessions, on, SMALL_TITLES, smallHistory } from "./history.ts";

const test = browserTests();

test("filters live in the address, and a bad one is explained", async () => {
  const ui = await openUi(smallHistory());
  await ui.lists(...SMALL_TITLES);
  await ui.page.getByLabel("Agent").selectOption("Claude Code");
  await ui.lists("Write the invoice", "Fix the login");
  await ui.page.getByLabel("From").fill("2026-03-02");
  await ui.lists("Write the invoice");
  expect(ui.address).toBe("/?tool=claude_code&from=2026-03-02");

  await ui.page.reload();
  await ui.lists("Write the invoice");
  await ui.page.getByLabel("Project").selectOption("app");
  await ui.sees("No session matches these filters");

  await ui.go("/?older_than=soon");
  await ui.sees('"soon" is not an age');
  await ui.click("Clear filters");
  await ui.lists(...SMALL_TITLES);
});

test("the keyboard archives, undoes and unarchives", async () => {
  const ui = await openUi(smallHistory());
  await ui.lists(...SMALL_TITLES);
  await ui.press("j", "j", "e");
  await ui.lists("Tune the cache", "Fix the login");
  await ui.sees("Archived 1 session and 1 subagent.");
  await ui.focuses("Fix the login");
  await ui.press("u");
  await ui.lists(...SMALL_TITLES);

  await ui.press("g", "x", "G", "x", "e");
  await ui.lists("Write the invoice");
  await ui.press("4");
  await ui.lists("Tune the cache", "Fix the login");
  await ui.press("j", "e");
  await ui.lists("Fix the login");
  expect(await ui.server.ids("archived=true")).toEqual(["login"]);
});

test("a session that arrives shows at once, and does not take the keyboard's place or join a selection", async () => {
  const world = smallHistory();
  const ui = await openUi(world, "/", { watches: true });
  await ui.lists(...SMALL_TITLES);
  await ui.press("j");
  world.claude("late", claude.exchange("Late arrival", "Here.", on("20")));
  await ui.lists("Late arrival", ...SMALL_TITLES);
  await ui.press("e");
  await ui.lists("Late arrival", "Write the invoice", "Fix the login");

  await ui.press("a");
  await ui.sees("3 selected");
  world.claude("later", claude.exchange("Later still", "Here.", on("21")));
  await ui.sees("Later still");
  await ui.press("e");
  await ui.lists("Later still");
});

test("a long list pages, keeps its place, and selects rows that were never loaded", async () => {
  const ui = await openUi(manySessions(400));
  await ui.sees("400 sessions");
  await ui.page.locator(".row input").first().click();
  await ui.press("G");
  await ui.focuses("Task 399");
  expect(await ui.page.locator(".row").count()).toBeLessThan(40);
  await ui.page.locator('[data-index="398"] input').click({ modifiers: ["Shift"] });
  await ui.sees("399 selected");

  await ui.press("k", "Enter");
  await ui.shows("h1", ["Task 397"]);
  await ui.press("Escape");
  await ui.focuses("Task 397");
  await ui.hasInView('[data-index="397"]');

  await ui.page.getByLabel("Project").selectOption("app");
  await ui.sees("320 sessions");
  await ui.page.locator(".row input").first().click();
  await ui.click("Select all 320 matching");
  await ui.sees("320 selected");
  await ui.click("Delete…");
  await ui.click("Delete 320 sessions");
  await ui.sees("Deleted and erased 320 sessions");
  expect((await ui.server.get("/api/projects")).map(({ path, sessions }) => [path, sessions])).toEqual([
    ["/srv/rare", 80],
  ]);
});

test("delete shows the plan, waits for a choice, and erases", async () => {
  const world = new World();
  const original = claude.exchange("Plan the zeppelin", "Helium.", on("01"));
  const source = world.claude("original", original);
  const fork = world.claude("fork", [
    ...claude.forkOf("original", original),
    ...claude.exchange("Go on", "Up.", on("02")),
  ]);
  world.claude("other", claude.exchange("Unrelated", "Yes.", on("03")));
  const ui = await openUi(world);
  rmSync(fork);
  await ui.go(`/sessions/${await ui.server.idOf("original")}`);

  await ui.press("#");
  await ui.sees("These sessions stay, and hold copies of deleted records");
  await ui.press("Enter", "Escape");
  await ui.dialog.waitFor({ state: "detached" });
  expect(await ui.server.ids()).toEqual(["fork", "original", "other"]);
  expect(world.filesHolding("zeppelin")).not.toEqual([]);

  await ui.click("Delete…");
  await ui.page.getByLabel("Delete the copies too").check();
  await ui.sees("can never be brought back");
  await ui.click("Delete 2 sessions");
  await ui.sees("Deleted and erased 2 sessions");
  await ui.sees(source, ui.dialog);
  await ui.click("Done");
  await ui.lists("Unrelated");
  expect(world.filesHolding("zeppelin")).toEqual([]);
});

test("a deletion that a reader holds up is not called erased", async () => {
  const world = smallHistory();
  const ui = await openUi(world);
  await ui.lists(...SMALL_TITLES);
  await ui.press("j", "Delete");
  const release = await holdTransaction(world.db, "read");
  await ui.click("Delete 1 session");
  await ui.sees("Deleted 1 session, but not yet erased.");
  expect(await ui.dialog.textContent()).not.toContain("Deleted and erased");
  await release();
});

test("a phone reaches the filters, the actions and the other views", async () => {
  const ui = await openUi(smallHistory(), "/", { browser: { viewport: PHONE, hasTouch: true } });
  await ui.click("Filters");
  await ui.page.getByLabel("Agent").selectOption("Codex");
  await ui.lists("Tune the cache");
  await ui.page.locator(".row input").tap();
  await ui.click("Archive");
  await ui.sees("Archived 1 session.");
  await ui.click("Menu");
  await ui.click("Archived", "link");
  await ui.page.getByText("Tune the cache").tap();
  await ui.click("Details");
  await ui.sees("codex resume cache");
  await ui.click("Unarchive");
  await eventually(async () => expect(await ui.server.ids("archived=true")).toEqual([]));
});

test("a held key archives one session, and one that leaves the list leaves the selection", async () => {
  const world = smallHistory();
  const ui = await openUi(world);
  await ui.lists(...SMALL_TITLES);
  await ui.press("j");
  await ui.page.keyboard.down("e");
  await ui.lists("Write the invoice", "Fix the login");
  await ui.focuses("Write the invoice");
  await ui.page.keyboard.down("e");
  await ui.page.keyboard.up("e");

  await ui.press("a");
  await ui.sees("2 selected");
  world.ok("archive", "login");
  await ui.lists("Write the invoice");
  await ui.sees("1 selected");
});

test("an archiving that is undone changes nothing in what rules leave alone", async () => {
  const world = smallHistory();
  for (const action of ["archive", "unarchive"]) world.ok(action, "login");
  const ui = await openUi(world);
  await ui.lists(...SMALL_TITLES);
  await ui.press("a");
  await ui.sees("3 selected");
  await ui.press("e");
  await ui.sees("Archived 3 sessions");
  await ui.press("u");
  await ui.lists(...SMALL_TITLES);
  expect(world.json("rules", "add", "delete", "--all", "--dry-run").kept).toEqual([
    await ui.server.idOf("login"),
  ]);
});
