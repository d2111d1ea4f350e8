import type { CAC } from "cac";
import { invalid } from "../errors.ts";
import { declare, type Parsed } from "./parse.ts";
import { COMMANDS } from "./registry.ts";

const PURPOSE = "Keeps Claude Code and Codex transcripts in a local archive, to find, hide and truly delete.";

export async function declareAll(program: CAC, names = Object.keys(COMMANDS)): Promise<void> {
  for (const [name, load] of Object.entries(COMMANDS))
    if (names.includes(name)) declare(program, name, await load());
}

/** For a command line that names no command: help if it asks for that, or else an error. */
export async function explainCommands(
  program: CAC,
  { words: [first, second], flags, unknown }: Parsed,
): Promise<void> {
  const group = Object.keys(COMMANDS).filter((name) => name.startsWith(`${first} `));
  if (first !== undefined && first === unknown[0])
    throw invalid(`unknown option ${first}; a command's options come after its name`);
  if (first !== undefined && first !== "help" && !(flags.has("help") && group.length > 0)) {
    if (group.length === 0) throw invalid(`unknown command "${first}"; see \`decant --help\``);
    throw invalid(
      `${second ? `unknown command "${first} ${second}"` : `"${first}" needs a subcommand`}; use ${group.join(", ")}`,
    );
  }
  await declareAll(program, group.length > 0 ? group : undefined);
  program.globalCommand.helpCallback = (sections) => [
    { body: PURPOSE },
    ...sections.filter(({ title }) => title && !title.startsWith("For more info")),
    { body: "`decant <command> --help` shows a command's options and examples." },
  ];
  program.outputHelp();
}
