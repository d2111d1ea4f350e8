import { DecantError, invalid, messageOf } from "../errors.ts";
import type { Environment } from "../sources/types.ts";
import { inert } from "../text.ts";
import { VERSION } from "../version.ts";
import { App } from "./app.ts";
import { Exit } from "./command.ts";
import { isClosedPipe, stderr, stdout } from "./output.ts";
import { checkArguments, declare, newProgram, parse } from "./parse.ts";
import { ALIASES, COMMANDS } from "./registry.ts";

/** Runs one command line and returns its exit code. */
export async function run(argv: string[], env: Environment): Promise<number> {
  try {
    return (await dispatch(argv, env)) ?? Exit.done;
  } catch (error) {
    // The reader has what it wanted, as in `decant ls | head -1`.
    if (isClosedPipe(error)) return Exit.done;
    stderr.write(`error: ${inert(messageOf(error))}\n`);
    if (env.DECANT_LOG_LEVEL === "debug" && error instanceof Error)
      stderr.write(`${inert(error.stack ?? "")}\n`);
    const isUsage =
      error instanceof DecantError && ["invalid_request", "confirmation_required"].includes(error.code);
    return isUsage ? Exit.usage : Exit.failed;
  }
}

async function dispatch(argv: string[], env: Environment) {
  const program = newProgram();
  const outline = parse(argv, program.globalCommand.options);
  const [first, second] = outline.words;
  const typed = [`${first} ${second}`, `${first}`].find((name) =>
    Object.hasOwn(COMMANDS, ALIASES.get(name) ?? name),
  );
  const name = ALIASES.get(typed ?? "") ?? typed;
  const command = name === undefined ? undefined : await COMMANDS[name]?.();
  if (outline.flags.has("version")) return stdout.write(`${VERSION}\n`);
  if (!typed || !name || !command) return (await import("./help.ts")).explainCommands(program, outline);

  const declaration = declare(program, name, command);
  const parsed = parse(argv, [...program.globalCommand.options, ...declaration.options]);
  if (parsed.flags.has("help")) return declaration.outputHelp();
  if (parsed.unknown[0] && !command.takesAnyWord) {
    throw invalid(`unknown option ${parsed.unknown[0]}; see \`decant ${name} --help\``);
  }
  const words = parsed.words.slice(typed.split(" ").length);
  checkArguments(declaration, words);
  const app = new App({ ...parsed, words }, env);
  try {
    return await command.run(app);
  } finally {
    app.close();
  }
}
