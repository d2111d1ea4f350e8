import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";
import { claude, codex } from "../support/records.ts";
import { World } from "../support/world.ts";
import { browserTests, openUi } from "./browser.ts";
import { addRichSession, PIXEL, smallHistory } from "./history.ts";

const test = browserTests();

const numbered = (from, to) =>
  Array.from({ length: to - from }, (_, at) => {
    const seq = from + at;
    return seq % 2 === 0
      ? claude.user(`Number ${seq}`)
      : claude.assistant(`Number ${seq}${"\n\nMore.".repeat(seq % 7)}`);
  });

test("it draws Markdown, code, diffs and images, and folds tool calls", async () => {
  const ui = await openUi(addRichSession(new World()), "/sessions/1");
  await ui.shows(".prose h3, .prose strong, .prose td", ["Findings", "parser", "empty", "2"]);
  await ui.shows(".hljs-keyword", ["const"]);
  expect(await ui.page.getByRole("link", { name: "the guide" }).getAttribute("rel")).toBe(
    "noopener noreferrer",
  );
  await ui.page.waitForFunction(() => document.querySelector("img")?.naturalWidth === 1);

  await ui.shows(".fold-name", ["Thinking", "Edit", "Edit result", "Bash", "Bash error"]);
  await ui.shows(".fold-body", []);
  await ui.click("Edit /srv/app/parse.ts");
  await ui.shows(".diff pre > *", [" same", "-before", "+after"]);

  await ui.press("o");
  const output = ui.page.locator(".failed pre");
  expect(await output.textContent()).toMatch(/^failed\nline\n.*line\s*\w*$/s);
  await ui.page.getByRole("button", { name: "Show more" }).click();
  await ui.sees("the very end", output);
});

test("it reads Codex's commands and patches, and odd tool input", async () => {
  const world = new World();
  const item = (payload) => codex.line("response_item", payload);
  const call = (name, input) =>
    item({ type: "function_call", name, call_id: name, arguments: JSON.stringify(input) });
  const patch = "*** Begin Patch\n*** Update File: a.py\n-old\n+new\n*** End Patch";
  world.codex("patching", [
    codex.header("patching"),
    call("shell", { command: ["bash", "-lc", "ls -l"] }),
    item({ type: "custom_tool_call", name: "apply_patch", call_id: "patch", input: patch }),
    call("odd", { command: { nested: [1] }, old_string: 5, edits: [null], file_path: null }),
  ]);
  const ui = await openUi(world, "/sessions/1");
  await ui.shows(".fold-preview", ["ls -l", "a.py", "command, old_string, edits, file_path"]);
  await ui.press("o");
  await ui.shows("del, ins", ["-old", "+new"]);
  await ui.sees('"nested"');
});

test("Markdown that nests without end is still drawn", async () => {
  const world = new World();
  const stars = "*".repeat(9000);
  world.claude("nested", claude.exchange("Nest", `${stars}deep${stars} after`));
  const ui = await openUi(world, "/sessions/1");
  await ui.shows(".reply .prose", ["deep after"]);
  expect(await ui.page.locator(".reply strong").count()).toBeLessThan(30);
});

test("it leads to a subagent and back, and says when the session is deleted elsewhere", async () => {
  const world = smallHistory();
  const ui = await openUi(world);
  await ui.page.getByText("Write the invoice").click();
  await ui.click("Subagent: Add up the hours", "link");
  await ui.sees("Forty, says the ledger.");
  await ui.click("Parent session", "link");
  await ui.sees("Add up the hours", ui.page.getByRole("navigation", { name: "Subagents" }));

  world.ok("delete", "--project", "/clients/acme", "--yes");
  await ui.sees("This session is not in the archive");
  expect(await ui.page.content()).not.toContain("drawer");
});

test("a link to message 19,000 of 20,000 loads only the pages around it", async () => {
  const world = new World();
  world.claude("long", numbered(0, 20_000));
  const ui = await openUi(world, "/sessions/1#message-19000");
  await ui.hasInView("#message-19000.target");
  await ui.sees("19,001 / 20,000");
  const offsets = ui.requests.flatMap((url) =>
    new URL(url).searchParams.getAll("message_offset").map(Number),
  );
  expect([...new Set(offsets)].sort()).toEqual([18_950, 19_000]);
  expect(await ui.page.locator("article").count()).toBeLessThan(40);

  await ui.press("j", "j", "k");
  await ui.focuses("Number 19001");
  await ui.press("G");
  await ui.hasInView("#message-19999");
  await ui.press("g");
  await ui.hasInView("#message-0");
  await ui.page.locator("#message-2 .permalink").click();
  await ui.hasInView("#message-2.target");
  expect(ui.address).toBe("/sessions/1#message-2");
});

test("find reaches messages that are not drawn, folded ones too, and goes round", async () => {
  const world = new World();
  const command =
    "<command-message>review</command-message>\n<command-name>/review</command-name><command-args>a+b</command-args>";
  world.claude("long", [
    claude.user(command),
    ...numbered(1, 700),
    claude.result("call", "one\nA+B"),
    ...numbered(701, 1200),
    claude.call("call", "Bash", { command: "echo a+b" }),
  ]);
  const ui = await openUi(world, "/sessions/1#message-5");
  await ui.hasInView("#message-5");
  await ui.press("f");
  await ui.page.keyboard.type("a+b");
  await ui.press("Enter");
  await ui.hasInView("#message-700.target pre");
  await ui.page.waitForFunction(() => CSS.highlights.get("found")?.size === 1);
  await ui.press("n");
  await ui.hasInView("#message-1200.target");
  await ui.press("n");
  await ui.shows(".target .prose", ["/review a+b"]);
  await ui.press("N");
  await ui.hasInView("#message-1200.target");

  await ui.press("f");
  await ui.page.keyboard.type("absent");
  await ui.press("Enter");
  await ui.sees("Not found");
  await ui.press("Escape");
  await ui.page.getByRole("button", { name: "Find in this session" }).waitFor();
  expect(ui.address).toBe("/sessions/1#message-1200");
});

test("a linked message that loads late does not take the keyboard from a field", async () => {
  const world = new World();
  world.claude("long", numbered(0, 10));
  const ui = await openUi(world);
  const { promise: released, resolve: release } = Promise.withResolvers();
  await ui.page.route(/message_offset/, (route) => released.then(() => route.continue()));
  await ui.go("/sessions/1#message-5");
  await ui.page.locator(".transcript .scroller .skeleton").first().waitFor();
  await ui.press("f");
  release();
  await ui.hasInView("#message-5");
  await ui.page.keyboard.type("eel");
  expect(await ui.page.getByRole("textbox").inputValue()).toBe("eel");
});

test("new messages are followed at the end, and leave a reader further up in place", async () => {
  const world = new World();
  const path = world.claude("running", numbered(0, 60));
  const ui = await openUi(world, "/sessions/1#message-59", { watches: true });
  await ui.hasInView("#message-59");
  world.append(path, numbered(60, 80));
  await ui.hasInView("#message-79");

  await ui.press("g");
  await ui.hasInView("#message-0");
  world.append(path, numbered(80, 90));
  await ui.sees("1 / 90");
  await ui.hasInView("#message-0");
});

test("HTML, scripts, links and remote images stay inert in every view, and no text is kept", async () => {
  const received = [];
  const mock = createServer((request, response) => response.end(String(received.push(request.url))));
  await once(mock.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void mock.close());
  const remote = `http://127.0.0.1:${mock.address().port}`;

  const html = `<img class=planted src="${remote}/html" onerror="alert(1)"><script>alert(2)</script>`;
  const markdown = [
    `quokka ${html}`,
    `<iframe class=planted src="${remote}/frame"></iframe><style>body{display:none}</style>`,
    `![remote](${remote}/image) ![relative](/api/health) ![schemeless](${remote.slice(5)}/image)`,
    `![drawing](data:image/svg+xml;base64,${btoa("<svg/>")}) ![pixel](data:image/png;base64,${PIXEL})`,
    `[one](javascript:alert(3)) [two](JaVa&#83;cript:alert(4)) <javascript:alert(5)> [three](data:text/html,x) [four](/api/sync)`,
    `\`\`\`html"><b class=planted>\n${html}\n\`\`\`\n\n\`\`\`html\n${html}\n\`\`\``,
  ].join("\n\n");
  const world = new World();
  const fields = { cwd: `/srv/<b class=planted>`, gitBranch: html };
  world.claude("hostile", [
    claude.user(`quokka <b class=planted>title`, fields),
    claude.assistant(markdown, { ...fields, model: "<b class=planted>" }),
    claude.call("call", "<b class=planted>", {
      command: html,
      file_path: html,
      old_string: "",
      new_string: html,
    }),
    claude.result("call", html),
    claude.user([{ type: "image", source: { type: "url", url: `${remote}/block` } }]),
  ]);

  // Without the policy, so that the page's own care is what passes.
  const ui = await openUi(world, "/sessions/1", {
    browser: { bypassCSP: true, viewport: { width: 1280, height: 2000 } },
  });
  const expectInert = async () => {
    expect(await ui.page.locator(".planted, iframe, body script, body style").count()).toBe(0);
    expect(await ui.page.title()).not.toContain("quokka");
  };
  await ui.press("o");
  await ui.sees("<script>alert(2)</script>", ui.page.locator(".result pre"));
  await ui.page.locator(".prose .hljs-name").first().waitFor();
  await ui.sees(`remote (not shown: ${remote}/image)`);
  const attributes = (selector, name) =>
    ui.page.locator(selector).evaluateAll((all, key) => all.map((one) => one[key]), name);
  expect(await attributes("img", "src")).toEqual([`data:image/png;base64,${PIXEL}`]);
  for (const href of await attributes(".prose a", "href")) expect(href).toContain(remote);
  await expectInert();

  await ui.press("#");
  await ui.sees("/srv/<b class=planted>", ui.dialog);
  await expectInert();
  for (const path of ["/", "/search?q=planted", "/usage", "/storage"]) {
    await ui.go(path);
    await ui.sees("<b class=planted>");
    await ui.press("Control+k");
    await ui.sees("quokka", ui.dialog);
    await expectInert();
  }

  expect(received).toEqual([]);
  expect(ui.requests.join()).not.toContain("quokka");
  const kept = await ui.page.evaluate(async () => [
    { ...localStorage },
    { ...sessionStorage },
    await indexedDB.databases(),
  ]);
  expect(kept).toEqual([{ "decant.token": ui.server.token }, {}, []]);
});
