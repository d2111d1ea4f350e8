import AxeBuilder from "@axe-core/playwright";
import { expect } from "vitest";
import { madeUpCredentials } from "../secrets/credentials.ts";
import { claude } from "../support/records.ts";
import { browserTests, openUi, PHONE } from "./browser.ts";
import { addRichSession, smallHistory } from "./history.ts";

const test = browserTests();

function furnishedWorld() {
  const world = addRichSession(smallHistory());
  world.claude("leak", claude.exchange("Call the API", madeUpCredentials()[1].text));
  world.claude("deleted-session", claude.exchange("Gone"));
  world.ok("delete", "deleted-session", "--yes");
  world.ok("rules", "add", "archive", "--tool", "codex", "--yes");
  return world;
}

async function viewsOf(ui, isPhone) {
  const onPhone = (...steps) => (isPhone ? steps : []);
  const keys =
    (...pressed) =>
    () =>
      ui.press(...pressed);
  // The address, text that shows it has loaded, and steps to a further state with text that shows that.
  return [
    ["/", "Fix the login", [keys("j", "x"), "1 selected"], [keys("#"), "In 1 project"]],
    ["/archived", "Tune the cache", [keys("Control+k"), "Recent"]],
    [`/sessions/${await ui.server.idOf("rich")}#message-3`, "+after", [keys("o", "g", "f"), "Counted once"]],
    [
      `/sessions/${await ui.server.idOf("invoice")}`,
      "Subagent: Add up",
      ...onPhone([() => ui.click("Details"), "Source id"]),
      [keys("?"), "Anywhere"],
    ],
    ["/search?q=cookie", "1 result"],
    ["/usage", "parse.ts", ...onPhone([() => ui.click("Menu").then(() => ui.click("Filters")), "From"])],
    ["/storage", "Largest sessions"],
    ["/rules", "In force", [() => ui.click("Remove rule 1…"), "No stored session is affected"]],
    ["/credentials", "Rotate these"],
    ["/tombstones", "1 tombstone", [() => ui.click("Lift…"), "Let this session back in?"]],
    ["/?from=never", "is not a date"],
    ["/?token=wrong", "The server refused the token"],
  ];
}

async function faultsOf({ page }) {
  // In one pass: the other mode opens a second page for each run, to gather frames that this UI lacks.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const tooWide = await page.evaluate(() =>
    [...document.querySelectorAll("html, .page, .reader, .dialog-body")].some(
      (one) => one.scrollWidth > one.clientWidth,
    ),
  );
  return [
    ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ...(tooWide ? ["too wide"] : []),
  ];
}

test.for([
  ["light", "desktop", {}],

  ["dark", "phone", { viewport: PHONE }],
])(
  "no view has a serious violation or scrolls sideways, in %s on a %s",
  async ([colorScheme, device, options]) => {
    const ui = await openUi(furnishedWorld(), "/", { browser: { colorScheme, ...options } });
    for (const [address, text, ...further] of await viewsOf(ui, device === "phone")) {
      for (const [step, shown] of [[() => ui.go(address), text], ...further]) {
        await step();
        await ui.sees(shown);
        expect.soft(await faultsOf(ui), `${address}, showing "${shown}"`).toEqual([]);
      }
    }
  },
);
