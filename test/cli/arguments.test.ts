import { describe, expect, test } from "vitest";
import manifest from "../../package.json";
import { checkArguments, declare, newProgram, parse } from "../../src/cli/parse.ts";
import { ALIASES, COMMANDS } from "../../src/cli/registry.ts";
import { claude, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

/** One session for each text, which is also its title. */
function worldOf(...texts) {
  const world = new World();
  for (const text of texts) world.claude(newId(), claude.exchange(text));
  world.ok("sync");
  return world;
}

const titles = (world, ...flags) => world.sessions(...flags).map(({ title }) => title);

function expectUsageError(world, args, message) {
  const { code, stdout, stderr } = world.run(args);
  expect([code, stdout], args.join(" ")).toEqual([2, ""]);
  expect(stderr).toContain(message);
}

describe("values and words reach the command as typed", () => {
  test("a value that looks like a number stays text", () => {
    const world = worldOf("agent 0.70", "12345678901234567891", "agent 0.7 12345678901234567000");
    expect(titles(world, "--contains", "0.70")).toEqual(["agent 0.70"]);
    expect(titles(world, "--contains=12345678901234567891")).toEqual(["12345678901234567891"]);
    const { options } = declare(newProgram(), "ls", { options: [["--contains <text>", ""]], examples: [] });
    for (const value of ["007", "1e3", "0x10", "", "-5", "a=b", "true"])
      expect(parse(["--contains", value], options).flags.get("contains")).toEqual([value]);
  });

  test("a switch does not swallow the next word", () => {
    const world = worldOf("one", "two");
    const plan = world.json("delete", "--yes", "--dry-run", 1, 2);
    expect([plan.dry_run, plan.sessions.map(({ id }) => id).sort()]).toEqual([true, [1, 2]]);
    expect(world.json("delete", "--yes", "--ignore-missing", "--dry-run", 0, 1).dry_run).toBe(true);
    expect(titles(world)).toHaveLength(2);
  });

  test("a lone - reads ids from stdin, and words after -- are arguments", () => {
    const world = worldOf("one", "two", "use --json here");
    const archived = world.run(["archive", "--json", "-"], { input: "1\n" });
    expect(JSON.parse(archived.stdout).sessions).toMatchObject([{ id: 1 }]);
    world.ok("unarchive", "--", 1);
    expect(titles(world, "--archived")).toEqual([]);
    expect(world.ok("search", "--", "--json")).toMatch(/^\d+\tuse /);
  });

  test("a repeated option adds up where that makes sense, and is refused elsewhere", () => {
    const world = new World();
    for (const cwd of ["/a", "/b", "/c"]) world.claude(newId(), claude.exchange(cwd, "Done.", { cwd }));
    expect(titles(world, "--project", "/a", "--project=/c").sort()).toEqual(["/a", "/c"]);
    expectUsageError(world, ["ls", "--model", "a", "--model", "b"], "--model is given more than once");
  });
});

test("a line that is wrong exits 2 and deletes nothing", () => {
  const world = worldOf("one", "two");
  for (const [args, message] of [
    [["delete", "--yes", "--project", ""], "--project is empty"],
    [["delete", "--yes", "--project="], "--project is empty"],
    [["delete", "--project", "--yes"], "--project needs a value"],
    [["delete", "--yes", "--contains", "-V"], "--contains needs a value"],
    [["delete", "--yes", "--project"], "--project needs a value"],
    [["delete", "--yes", "--all", "--dry-run=false"], "--dry-run takes no value"],
    [["delete", "--yes", "--all", "--dryrun"], "unknown option --dryrun"],
    [["--yes", "delete", "--all"], "a command's options come after its name"],
    [["session", "rm", 1, 2], 'unexpected argument "2"'],
    [["session rm", 1, 2], "unknown command"],
    [["session", "rm"], "missing <id>"],
    [["ls", "--limit", "1e3"], "--limit must be a whole number"],
    [["db"], '"db" needs a subcommand; use db info'],
    [["db", "drop"], 'unknown command "db drop"'],
    [["constructor"], 'unknown command "constructor"'],
    [["help", "nothing"], 'unknown command "nothing"'],
  ])
    expectUsageError(world, args, message);
  expect(titles(world)).toHaveLength(2);
});

test("global flags work before, inside and after a command's name", () => {
  const world = worldOf("one");
  const flags = ["--db", world.db, "--format", "json", "--no-sync"];
  const env = { DECANT_DB: `${world.db}-other` };
  for (const args of [
    [...flags, "session", "ls"],
    ["session", ...flags, "ls"],
    ["session", "ls", ...flags],
  ])
    expect(JSON.parse(world.run(args, { env }).stdout)).toMatchObject([{ title: "one" }]);
  for (const args of [["-V"], ["--version", "ls"], ["ls", "--version"]])
    expect(world.ok(...args)).toBe(`${manifest.version}\n`);
});

describe("help", () => {
  test("with no arguments it lists every command", () => {
    const world = new World();
    const help = world.ok();
    for (const name of Object.keys(COMMANDS)) expect(help).toContain(`\n  ${name} `);
    expect([world.ok("help"), world.ok("--help")]).toEqual([help, help]);
  });

  test("`help NAME` is `NAME --help`, for a command, a group and another spelling", async () => {
    const world = new World();
    expect(world.ok("help", "ls")).toContain((await COMMANDS.ls()).summary);
    expect(world.ok("help", "db")).toContain("db vacuum");
    expect(world.ok("help", "db")).not.toContain("rules add");
    for (const words of [["ls"], ["db"], ["db", "backup"]])
      expect(world.ok("help", ...words)).toBe(world.ok(...words, "--help"));
    for (const [alias, name] of ALIASES)
      expect(world.ok("help", ...alias.split(" "))).toBe(world.ok("-h", ...name.split(" ")));
  });

  test.each(Object.keys(COMMANDS))("%s shows examples, and each of them parses", async (name) => {
    const { examples } = await COMMANDS[name]();
    const help = new World().ok("help", ...name.split(" "));
    const lines = examples.flatMap(decantLinesOf);
    expect(lines.map(commandOf)).toContain(name);
    for (const example of examples) expect(help).toContain(example);
    for (const line of lines) {
      const program = newProgram();
      const command = await COMMANDS[commandOf(line)]();
      const declaration = declare(program, commandOf(line), command);
      const { words, unknown } = parse(line, [...program.globalCommand.options, ...declaration.options]);
      if (!command.takesAnyWord) expect(unknown, line.join(" ")).toEqual([]);
      checkArguments(declaration, words.slice(commandOf(line).split(" ").length));
    }
  });
});

/** The arguments of each `decant` in a shell pipeline. */
function decantLinesOf(example) {
  return example.split(/ (?:\||&&|[<>#]) /).flatMap((stage) => {
    const words = (stage.match(/'[^']*'|"[^"]*"|\S+/g) ?? []).map((word) =>
      word.replace(/^(['"])(.*)\1$/, "$2"),
    );
    return words.includes("decant") ? [words.slice(words.indexOf("decant") + 1)] : [];
  });
}

function commandOf(line) {
  const { words } = parse(line, newProgram().globalCommand.options);
  return [words.slice(0, 2).join(" "), words[0]].find((name) => Object.hasOwn(COMMANDS, name));
}
