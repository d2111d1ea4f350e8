import { spawnSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { eventually, serve } from "../server/serving.ts";

const executablePath =
  process.env.CHROMIUM || spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout?.trim();

if (!executablePath) {
  const reason = "the web UI's tests need Chromium: put `chromium` on PATH, or name it in CHROMIUM";
  if (process.env.DECANT_TEST_REQUIRE_ALL) throw new Error(reason);
  console.warn(`Skipped, since ${reason}.`);
}

const QUIET_FLAGS = [
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  ...["--no-first-run", "--disable-quic"],
];

export const PHONE = { width: 375, height: 740 };

let browser: Browser;

/** Starts Chromium for this file, and returns a `test` that is skipped without it. */
export function browserTests() {
  if (!executablePath) return test.skip;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: QUIET_FLAGS });
  });
  afterAll(() => browser?.close());
  return test;
}

/** A page in a fresh profile. The test fails on any script error, policy violation or outside request. */
export async function newPage(server, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    timezoneId: "UTC",
    ...options,
  });
  context.setDefaultTimeout(30_000);
  const [page, faults, requests] = [await context.newPage(), [], []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`a script opened a dialog: ${dialog.message()}`));
  page.on("console", (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
  context.on("request", (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
    expect(
      requests.filter((url) => !url.startsWith(`${server.url.origin}/`) && !url.startsWith("data:")),
    ).toEqual([]);
  });
  return new Ui(page, server, requests);
}

/** Serves a world, and opens a view with the token. */
export async function openUi(world, path = "/", { browser: options, ...serving } = {}) {
  const ui = await newPage(await serve(world, serving), options);
  await ui.go(path, ui.server.token);
  return ui;
}

class Ui {
  constructor(page, server, requests) {
    Object.assign(this, { page, server, requests, dialog: page.getByRole("dialog") });
  }

  async go(path, token) {
    const url = new URL(path, this.server.url);
    if (token) url.searchParams.set("token", token);
    await this.page.goto(url.href);
    await this.page.locator("h1").waitFor();
  }

  get address() {
    return this.page.url().slice(this.server.url.origin.length);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name, role = "button") {
    return this.page.getByRole(role, { name, exact: true }).click();
  }

  sees(text, within = this.page) {
    return within.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits until the elements that match hold exactly these texts. */
  shows(selector, texts) {
    return eventually(async () => expect(await this.page.locator(selector).allTextContents()).toEqual(texts));
  }

  lists(...titles) {
    return this.shows(".row-title", titles);
  }

  focuses(text) {
    return this.page
      .locator(":focus", { hasText: text })
      .and(this.page.locator("a, article, button"))
      .waitFor();
  }

  /** Waits until an element's top edge is on the screen and nothing covers it. */
  hasInView(selector) {
    return this.page.waitForFunction((wanted) => {
      const element = document.querySelector(wanted);
      const box = element?.getBoundingClientRect();
      return box && element.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 4));
    }, selector);
  }
}
