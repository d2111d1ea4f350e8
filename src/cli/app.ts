import { existsSync } from "node:fs";
import type { Archive } from "../db/connection.ts";
import { emptyWal } from "../db/erasure.ts";
import { openArchive } from "../db/open.ts";
import { invalid } from "../errors.ts";
import { absolutePath, defaultArchivePath } from "../paths.ts";
import type { Environment } from "../sources/types.ts";
import { inert, inertJson } from "../text.ts";
import { type Colors, createColors } from "./colors.ts";
import { stderr, stdout } from "./output.ts";
import type { Parsed } from "./parse.ts";

export type { Colors };

export type Purpose = "reading" | "changing";

/** One run of one command: what was typed, the archive, and where to print. */
export class App {
  readonly words: string[];
  readonly env: Environment;
  readonly isJson: boolean;
  /** Tables, colour and bars are for a terminal; a pipe gets plain rows. */
  readonly isTerminal: boolean;
  readonly colors: Colors;
  readonly #flags: Parsed["flags"];
  readonly #lastWords: string[] = [];
  #archive: Archive | undefined;

  constructor({ words, flags }: Parsed, env: Environment) {
    [this.words, this.#flags, this.env] = [words, flags, env];
    const format = this.choice("format", ["table", "json", "md"]);
    this.isJson = this.has("json") || format === "json";
    this.isTerminal = stdout.isTerminal && format !== "md";
    this.colors = createColors(
      this.isTerminal && !this.has("no-color") && !env.NO_COLOR && env.TERM !== "dumb",
    );
  }

  has(flag: string): boolean {
    return this.#flags.has(flag);
  }

  values(flag: string): string[] | undefined {
    const values = this.#flags.get(flag);
    if (values?.some((value) => value.trim() === "")) throw invalid(`--${flag} is empty`);
    return values;
  }

  value(flag: string): string | undefined {
    const values = this.values(flag);
    if (values && new Set(values).size > 1) throw invalid(`--${flag} is given more than once`);
    return values?.[0];
  }

  choice<const T extends string>(flag: string, allowed: readonly T[]): T | undefined {
    const value = this.value(flag);
    if (value === undefined || allowed.includes(value as T)) return value as T | undefined;
    throw invalid(`--${flag} must be one of ${allowed.join(", ")}, not "${value}"`);
  }

  integer(flag: string, fallback: number): number {
    const value = this.value(flag);
    if (value !== undefined && !/^\d{1,15}$/.test(value))
      throw invalid(`--${flag} must be a whole number, not "${value}"`);
    return value === undefined ? fallback : Number(value);
  }

  get archivePath(): string {
    return absolutePath(this.value("db") ?? (this.env.DECANT_DB || defaultArchivePath(this.env)));
  }

  get maySync(): boolean {
    return !this.has("no-sync") && this.env.DECANT_NO_SYNC === undefined;
  }

  /** Opens the archive. With `syncBefore`, it is brought up to date first, unless the user said not to. */
  async open(syncBefore?: Purpose): Promise<Archive> {
    const isNew = this.has("db") && !existsSync(this.archivePath);
    this.#archive ??= await openArchive(this.archivePath);
    // A mistyped name would otherwise pass for an archive with nothing in it.
    if (isNew) this.note(`Created a new archive: ${this.archivePath}`);
    if (syncBefore && this.maySync)
      await (await import("./syncing.ts")).syncFirst(this, this.#archive, syncBefore);
    return this.#archive;
  }

  /** A warning that belongs below the command's output. */
  afterwards(line: string): void {
    this.#lastWords.push(line);
  }

  async close(): Promise<void> {
    this.warn(this.#lastWords);
    // The client closes its connection only when it is collected, so SQLite's own last checkpoint never
    // runs, and a copy of the one file would miss the last change.
    if (this.#archive?.hasWritten) await emptyWal(this.#archive, 0).catch(() => {});
    this.#archive?.close();
  }

  /** Data. Whatever came from a transcript must have been made inert. */
  print(lines: string | string[]): void {
    const list = [lines].flat();
    if (list.length > 0) stdout.write(`${list.join("\n")}\n`);
  }

  printJson(value: unknown): void {
    this.print(inertJson(JSON.stringify(value, null, 2)));
  }

  /** For people, so `--quiet` drops it. */
  note(lines: string | string[]): void {
    if (!this.has("quiet")) this.warn(lines);
  }

  warn(lines: string | string[]): void {
    const list = [lines].flat();
    if (list.length > 0) stderr.write(`${inert(list.join("\n"))}\n`);
  }
}
