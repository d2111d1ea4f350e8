import { join } from "node:path";
import { expect, test } from "vitest";
import { readGrammar } from "../../src/cli/completion/grammar.ts";
import { COMMANDS } from "../../src/cli/registry.ts";
import { completeLines, hasShell } from "../support/shells.ts";
import { World } from "../support/world.ts";

const COMPLETIONS = [
  ["unarc", "unarchive"],
  ["db vac", "db vacuum"],
  ["session sh", "session show"],
  ["--json --db ls tombstones li", "--json --db ls tombstones lift"],
  ["delete 12 --with-c", "delete 12 --with-copies"],
  ["ls --with-c", "ls --with-c"],
  ["db info --no-co", "db info --no-color"],
  ["ls --tool cl", "ls --tool claude_code"],
  ["ls --tool=cl", "ls --tool=claude_code"],
  ["ls --tool=codex --has-s", "ls --tool=codex --has-secret"],
  ["export --as jsonl --include-s", "export --as jsonl --include-subagents"],
  ["stats --by mo", "stats --by model"],
  ["rules add ke", "rules add keep"],
  ["completion fi", "completion fish"],
  ["delete --contains-file leak", "delete --contains-file leaked key.txt"],
  ["delete --contains-file=leak", "delete --contains-file=leaked key.txt"],
  ["db backup leak", "db backup leaked key.txt"],
  ["delete --contains leak", "delete --contains leak"],
  ["show leak", "show leak"],
];

for (const variant of ["bash", "zsh", "zsh from fpath", "fish"]) {
  test.skipIf(!hasShell(variant.split(" ")[0]))(`Tab completes in ${variant}`, async () => {
    const world = new World();
    world.write(join(world.home, "leaked key.txt"), "");
    const typed = COMPLETIONS.map(([line]) => line);
    expect(await completeLines(world, variant, typed)).toEqual(COMPLETIONS.map(([, line]) => line));
  });
}

test("every command offers every flag that it declares", async () => {
  const { offers } = await readGrammar();
  for (const [name, load] of Object.entries(COMMANDS)) {
    const { offer } = offers.find(({ keys }) => keys.includes(`decant ${name} -`));
    const declared = ((await load()).options ?? []).map(([flags]) => /--[\w-]+/.exec(flags)[0]);
    expect(offer.map(([flag]) => flag)).toEqual(expect.arrayContaining([...declared, "--db"]));
  }
});

test("an unknown shell is a usage error", () => {
  const { code, stdout, stderr } = new World().run(["completion", "csh"]);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain('bash, zsh, fish, not "csh"');
});
