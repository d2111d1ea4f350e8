import type { CAC, Command as Declaration } from "cac";
import { invalid } from "../errors.ts";
import { declare, type Parsed } from "./parse.ts";
import { COMMANDS } from "./registry.ts";

const PURPOSE = "Keeps Claude Code and Codex transcripts in a local archive, to find, hide and truly delete.";

export async function declareAll(program: CAC, names = Object.keys(COMMANDS)): Promise<void> {
  for (const [name, load] of Object.entries(COMMANDS))
    if (names.includes(name)) declare(program, name, await load());
}

export function explainCommand(program: CAC, command: Declaration): void {
  program.globalCommand.helpCallback = ([, ...sections]) => [{ body: command.description }, ...sections];
  command.outputHelp();
}

/** For a command line that names no command: help if it asks for that, or else an error. */
export async function explainCommands(
  program: CAC,
  { words: [first, second], flags, unknown }: Parsed,
): Promise<void> {
  const group = Object.keys(COMMANDS).filter((name) => name.startsWith(`${first} `));
  if (first !== undefined) {
    if (first === unknown[0])
      throw invalid(`unknown option ${first}; a command's options come after its name`);
    if (group.length === 0) throw invalid(`unknown command "${first}"; see \`decant --help\``);
    if (second !== undefined) throw invalid(`unknown command "${first} ${second}"; use ${group.join(", ")}`);
    if (!flags.has("help")) throw invalid(`"${first}" needs a subcommand; use ${group.join(", ")}`);
  }
  await declareAll(program, group.length > 0 ? group : undefined);
  program.globalCommand.helpCallback = (sections) => [
    { body: PURPOSE },
    ...sections.filter(({ title }) => title && !title.startsWith("For more info")),
    { body: "`decant help <command>` shows a command's options and examples." },
  ];
  program.outputHelp();
}
