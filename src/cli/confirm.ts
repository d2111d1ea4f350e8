import { closeSync, openSync, readSync } from "node:fs";
import { isatty } from "node:tty";
import { DecantError } from "../errors.ts";
import type { App } from "./app.ts";
import type { Option } from "./command.ts";
import { stderr } from "./output.ts";

export const DRY_RUN_OPTION: Option = ["--dry-run", "Show what would happen, and change nothing"];

export const CONFIRM_OPTIONS: Option[] = [DRY_RUN_OPTION, ["-y, --yes", "Do not ask"]];

/** Returns if the user agrees, on a terminal or with `--yes`. `plan` is shown before asking, and before refusing. */
export function confirm(app: App, plan: string[], question: string): void {
  if (app.has("yes")) return;
  app.warn(plan);
  // With ids piped in, the answer still comes from the terminal.
  const keyboard = stderr.isTerminal && (isatty(0) || app.words.includes("-")) ? openKeyboard() : undefined;
  if (keyboard === undefined)
    throw new DecantError("confirmation_required", "nothing was changed; add --yes to go ahead");
  stderr.write(`${question} [y/N] `);
  const answer = Buffer.alloc(256);
  const length = readSync(keyboard, answer);
  closeSync(keyboard);
  if (!/^y(?:es)?$/i.test(answer.toString("utf8", 0, length).trim())) {
    throw new DecantError("confirmation_required", "not confirmed; nothing was changed");
  }
}

function openKeyboard(): number | undefined {
  try {
    return openSync(process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty", "r");
  } catch {
    return undefined;
  }
}
