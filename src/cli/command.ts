import type { App } from "./app.ts";

/** As cac declares them: `--limit <n>` takes a value, `--yes` does not. */
export type Option = [flags: string, description: string];

export interface Command {
  /** What follows the command's name: `<required>`, `[optional]`, `[...several]`. */
  arguments?: string;
  summary: string;
  options?: Option[];
  examples: string[];
  /** Words that look like unknown flags are arguments. Only for commands that change nothing. */
  takesAnyWord?: boolean;
  /** Returns the exit code, or nothing for success. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands return nothing
  run(app: App): Promise<number | void>;
}

export const Exit = { done: 0, failed: 1, usage: 2, unreadable: 3, notErased: 4, interrupted: 130 };

export const GLOBAL_OPTIONS: Option[] = [
  ["--db <path>", "The archive (DECANT_DB)"],
  ["--json", "Print JSON"],
  ["--format <format>", "table, json or md"],
  ["-q, --quiet", "Print less"],
  ["--no-color", "Print without colour (NO_COLOR)"],
  ["--no-sync", "Do not sync first (DECANT_NO_SYNC)"],
  ["-h, --help", "Show help"],
  ["-V, --version", "Show the version"],
];
