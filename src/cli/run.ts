import { DecantError, invalid, messageOf } from "../errors.ts";
import type { Environment } from "../sources/types.ts";
import { inert } from "../text.ts";
import { VERSION } from "../version.ts";
import { App } from "./app.ts";
import { Exit } from "./command.ts";
import { isClosedPipe, stderr, stdout } from "./output.ts";
import { checkArguments, type Declared, declare, newProgram, type Parsed, parse } from "./parse.ts";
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
  const outline = parseLine(argv, program.globalCommand.options);
  const found = await findCommand(outline.words);
  if (!found) {
    if (outline.flags.has("version")) return printVersion();
    return (await import("./help.ts")).explainCommands(program, outline);
  }

  const { name, command, nameLength } = found;
  const declaration = declare(program, name, command);
  const parsed = parseLine(argv, [...program.globalCommand.options, ...declaration.options]);
  if (parsed.flags.has("version")) return printVersion();
  if (parsed.flags.has("help")) return (await import("./help.ts")).explainCommand(program, declaration);
  if (parsed.unknown[0] && !command.takesAnyWord) {
    throw invalid(`unknown option ${parsed.unknown[0]}; see \`decant ${name} --help\``);
  }
  const words = parsed.words.slice(nameLength);
  checkArguments(declaration, words);
  const app = new App({ ...parsed, words }, env);
  try {
    return await command.run(app);
  } finally {
    await app.close();
  }
}

const printVersion = () => stdout.write(`${VERSION}\n`);

/** `decant help ls` is `decant ls --help`. */
function parseLine(argv: string[], options: Declared[]): Parsed {
  const parsed = parse(argv, options);
  if (parsed.words[0] !== "help") return parsed;
  return { ...parsed, words: parsed.words.slice(1), flags: parsed.flags.set("help", []) };
}

/** A command's name is the first two words, or the first. */
async function findCommand(words: string[]) {
  for (const nameLength of [2, 1]) {
    const typed = words.slice(0, nameLength).join(" ");
    const name = ALIASES.get(typed) ?? typed;
    const load = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
    if (load && words.length >= nameLength && typed.split(" ").length === nameLength)
      return { name, command: await load(), nameLength };
  }
  return undefined;
}
