// cac holds the declarations and prints the help, but its parser is not used: it turns `007` into 7
// and `""` into 0, drops a lone `-`, and lets `--dry-run` swallow the next word.
import { type CAC, cac, type Command as Declaration } from "cac";
import { invalid } from "../errors.ts";
import { type Command, GLOBAL_OPTIONS } from "./command.ts";

export type Declared = Declaration["options"][number];

export function newProgram(): CAC {
  const program = cac("decant");
  for (const [flags, description] of GLOBAL_OPTIONS) program.option(flags, description);
  return program;
}

export function declare(program: CAC, name: string, command: Command): Declaration {
  const declaration = program.command(`${name} ${command.arguments ?? ""}`.trim(), command.summary);
  for (const [flags, description] of command.options ?? []) declaration.option(flags, description);
  for (const example of command.examples) declaration.example(`  ${example}`);
  // cac would print "(default: true)" beside each --no- flag.
  for (const option of [...declaration.options, ...program.globalCommand.options])
    option.config.default = undefined;
  return declaration;
}

export const spellingsOf = (option: Declared): string[] =>
  option.rawName.match(/(?<![\w-])--?[a-z][\w-]*/gi) ?? [];

export interface Parsed {
  words: string[];
  /** Each flag's values as typed, by its long name. A switch has an empty list. */
  flags: Map<string, string[]>;
  /** Those of `words` that look like flags. */
  unknown: string[];
}

export function parse(argv: string[], options: Declared[]): Parsed {
  const known = new Map(
    options.flatMap((option) => spellingsOf(option).map((spelling) => [spelling, option] as const)),
  );
  const parsed: Parsed = { words: [], flags: new Map(), unknown: [] };
  const rest = argv.toReversed();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (word === "--") return { ...parsed, words: parsed.words.concat(rest.reverse()) };
    const [, spelling = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
    const option = known.get(spelling);
    if (!option) {
      parsed.words.push(word);
      if (word.startsWith("-") && word !== "-") parsed.unknown.push(word);
      continue;
    }
    const name = spellingsOf(option).at(-1)?.slice(2) ?? "";
    const values = parsed.flags.get(name) ?? [];
    parsed.flags.set(name, values);
    if (option.isBoolean) {
      if (attached !== undefined) throw invalid(`${spelling} takes no value`);
      continue;
    }
    const value = attached ?? rest.pop();
    // An unset, unquoted variable leaves the next flag where the value should be.
    if (value === undefined || (attached === undefined && known.has(value.split("=")[0] ?? ""))) {
      throw invalid(`${spelling} needs a value`);
    }
    values.push(value);
  }
  return parsed;
}

export function checkArguments({ args, rawName }: Declaration, words: string[]): void {
  const missing = args.filter(({ required }) => required)[words.length];
  if (missing) throw invalid(`missing <${missing.value}>; usage: decant ${rawName}`);
  if (words.length > args.length && !args.some(({ variadic }) => variadic)) {
    throw invalid(`unexpected argument "${words[args.length]}"; usage: decant ${rawName}`);
  }
}
