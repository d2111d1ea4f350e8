import { expect } from "vitest";
import { madeUpCredentials } from "../secrets/credentials.ts";
import { eventually, serve, startUntilReady } from "../server/serving.ts";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";
import { browserTests, newPage, openUi } from "./browser.ts";
import { manySessions, on, SMALL_TITLES, smallHistory } from "./history.ts";

const test = browserTests();

test("a missing or wrong token is asked for, and the right one leaves the address", async () => {
  const ui = await newPage(await serve(smallHistory()));
  await ui.go("/");
  await ui.sees("This archive needs its token");
  for (const wrong of ["wrong", "wr\u00f6ng\u2026"]) {
    await ui.go("/", wrong);
    await ui.sees("The server refused the token");
  }
  await ui.page.getByLabel("Link or token").fill(ui.server.url.href);
  await ui.press("Enter");
  await ui.lists(...SMALL_TITLES);

  await ui.go("/?tool=codex", ui.server.token);
  await ui.lists("Tune the cache");
  expect(ui.address).toBe("/?tool=codex");
});

test("an empty archive, a wrong address and a lost connection are explained", async () => {
  const world = new World();
  const ui = await openUi(world, "/nowhere", { flags: ["--no-token"] });
  await ui.sees("There is no page at this address");
  await ui.click("Go to the sessions", "link");
  await ui.sees("No sessions to show");

  await ui.server.stop();
  await ui.sees("The connection is lost");
  await ui.press("5");
  await ui.sees("Decant's server does not answer.");
  await ui.press("1");
  world.claude("meanwhile", claude.exchange("Written meanwhile"));
  world.ok("sync");
  await startUntilReady(world, ["serve", "--port", ui.server.url.port, "--no-token", "--no-sync"]);
  await ui.lists("Written meanwhile");
  await ui.shows(".banner", []);
});

test("the palette and the search lead to a session and to a message", async () => {
  const ui = await openUi(smallHistory());
  await ui.press("Control+k");
  await ui.page.keyboard.type("acme INVOICE");
  await ui.shows("[cmdk-item][data-selected=true] .clip:not(.muted)", ["Write the invoice"]);
  await ui.press("Enter");
  await ui.shows("h1", ["Write the invoice"]);

  await ui.press("Meta+k");
  await ui.page.keyboard.type("cookie");
  await ui.sees("Search the transcripts for “cookie”");
  await ui.press("Enter");
  await ui.shows("mark", ["cookie", "cookie"]);
  await ui.page.getByLabel("Search the transcripts").fill("ledger");
  await ui.shows(".results h2", ["Add up the hours"]);
  expect(ui.address).toBe("/search?q=ledger");
  await ui.press("ArrowDown", "Enter");
  await ui.shows(".target .prose", ["Forty, says the ledger."]);

  await ui.page.goBack();
  await ui.page.getByLabel("Subagents").uncheck();
  await ui.sees("Nothing matches");
});

test("search results come a page at a time", async () => {
  const ui = await openUi(manySessions(60), "/search?q=done");
  await ui.sees("60 results");
  expect(await ui.page.locator(".hit").count()).toBe(50);
  await ui.click("More results");
  await ui.shows(
    ".results h2",
    Array.from({ length: 60 }, (_, at) => `Task ${at}`),
  );
  await ui.shows(".results > .button", []);
});

test("usage charts each day, and never shows an unknown cost as zero", async () => {
  const world = new World();
  const reply = (day, model) =>
    claude.assistant("Done.", { ...on(day), model, usage: { input_tokens: 0, output_tokens: 100_000 } });
  world.claude("priced", [claude.user("Priced", on("01")), reply("01", "claude-sonnet-4-5")]);
  world.claude("unpriced", [claude.user("Unpriced", on("04")), reply("04", "home-made-model")]);
  const ui = await openUi(world, "/usage");
  await ui.shows(".figure", ["$1.50+", "2", "200K", "0"]);
  await ui.sees("1 request with no known price");
  await ui.shows(".bar", ["", "", "", "?"]);
  await ui.sees("2026-03-04 · 1 session · 100K tokens · cost unknown");
  await ui.page.getByRole("slider").press("Home");
  await ui.sees("2026-03-01 · 1 session · 100K tokens · cost $1.50");
  await ui.click("Tokens", "radio");
  await ui.sees("Tokens by day");

  await ui.click("home-made-model", "link");
  await ui.lists("Unpriced");
  await ui.shows(".row .row-number", ["2 messages", "unknown"]);
});

test("storage deletes the largest project, and a vacuum gives the space back", async () => {
  const world = smallHistory();
  const noise = Buffer.from(
    madeUpCredentials()
      .map(({ value }) => value)
      .join(""),
  ).toString("hex");
  world.claude("large", claude.exchange("Dump everything", noise, on("02", "/srv/dumps")));
  const ui = await openUi(world, "/storage");
  await ui.shows(".card tbody tr:first-child a", ["Dump everything", "dumps"]);
  await ui.click("Delete dumps…");
  await ui.click("Delete 1 session");
  await ui.click("Done");
  expect(await ui.server.ids()).toEqual(["cache", "invoice", "login"]);
  expect((await ui.server.get("/api/storage")).freelist_bytes).toBeGreaterThan(0);
  await ui.click("Vacuum");
  await ui.sees("back to the disk. The archive is now");
  await ui.shows(".figures > :last-child .figure", ["0 B"]);
});

test("a rule is previewed before it acts, and so is the removal of a keep rule", async () => {
  const ui = await openUi(smallHistory(), "/rules");
  await ui.sees("No rules yet");
  await ui.click("Preview…");
  await ui.sees("Set at least one filter");
  await ui.click("Keep", "radio");
  await ui.page.getByLabel("Project folder").fill("/clients/acme");
  await ui.click("Preview…");
  await ui.sees("Write the invoice", ui.dialog);
  await ui.click("Add the rule");
  await ui.shows(".rule-match", ["sessions in /clients/acme"]);

  await ui.click("Delete", "radio");
  await ui.page.getByLabel("Agent").selectOption("Claude Code");
  await ui.click("Preview…");
  await ui.sees("Fix the login", ui.dialog);
  await ui.click("Cancel");
  expect(await ui.server.get("/api/rules")).toHaveLength(1);
  await ui.click("Preview…");
  await ui.click("Add and delete 1 session");
  await ui.click("Done");
  expect(await ui.server.ids()).toEqual(["cache", "invoice"]);

  await ui.click("Remove rule 1…");
  await ui.click("Remove and delete 1 session and 1 subagent");
  await ui.click("Done");
  await ui.shows(".rule-match", ["sessions of Claude Code"]);
  expect(await ui.server.ids()).toEqual(["cache"]);
});

test("credentials are masked, their sessions can be deleted, and a tombstone can be lifted", async () => {
  const world = smallHistory();
  const { value } = madeUpCredentials().find(({ kind }) => kind === "anthropic-key");
  world.claude("leak", claude.exchange(value));
  const ui = await openUi(world, "/credentials");
  await ui.sees("Rotate these credentials.");
  await ui.sees("anthropic-key");
  await ui.sees("app · 2026-03-10");
  expect(await ui.page.content()).not.toContain(value.slice(20, 40));
  expect(await ui.page.getByRole("link", { name: /^Session \d/ }).getAttribute("href")).toMatch(
    /#message-0$/,
  );
  await ui.click("Delete this session…");
  await ui.sees("********", ui.dialog);
  expect(await ui.page.content()).not.toContain(value.slice(20, 40));
  await ui.click("Delete 1 session");
  await ui.click("Done");
  await ui.sees("No credentials found");

  await ui.page.getByLabel("exactly this text").fill("had expired");
  await ui.click("Preview…");
  await ui.click("Delete 1 session");
  await ui.click("Done");
  expect(await ui.server.ids()).toEqual(["cache", "invoice"]);
  expect(ui.requests.join()).not.toContain("expired");

  await ui.click("Tombstones", "link");
  await ui.sees("2 tombstones");
  await ui.page.getByLabel("Filter by id or path").fill("login");
  await ui.click("Lift…");
  await ui.click("Lift the tombstone");
  await ui.sees("Lifted 1 tombstone.");
  await ui.click("Sync now");
  await eventually(async () => expect(await ui.server.ids()).toEqual(["cache", "invoice", "login"]));
});

test("the theme follows the system until it is chosen, and the choice lasts", async () => {
  const ui = await openUi(new World(), "/", { browser: { colorScheme: "dark" } });
  const background = () => ui.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await ui.click("Theme: system");
  await ui.go("/");
  expect(await background()).not.toBe(dark);
  await ui.click("Theme: light");
  expect(await background()).toBe(dark);
});

test("text of several lines is found, and a deletion that came first is told as that", async () => {
  const world = smallHistory();
  const secret = "DB_USER=admin\nDB_PASS=sword";
  world.claude("leak", claude.exchange(`Use ${secret} here`));
  const ui = await openUi(world, "/credentials");
  await ui.page.getByLabel("exactly this text").fill(secret);
  await ui.click("Preview…");
  await ui.sees("Use ******** here", ui.dialog);
  world.ok("delete", "leak", "--yes");
  await ui.click("Delete 1 session");
  await ui.sees("They had already been deleted.");
});

test("a project's row in storage deletes that folder's sessions, not those below it", async () => {
  const world = smallHistory();
  world.claude("above", claude.exchange("In the parent folder", "Done.", { cwd: "/srv" }));
  world.subagent("above", "w1", claude.exchange("Elsewhere", "Done.", { cwd: "/trees/feature" }));
  const ui = await openUi(world, "/storage");
  await ui.click("Delete feature…");
  await ui.click("Delete 1 subagent");
  await ui.click("Done");
  await ui.click("Delete srv…");
  await ui.click("Delete 1 session");
  await ui.click("Done");
  expect(await ui.server.ids()).toEqual(["cache", "invoice", "login"]);
});
