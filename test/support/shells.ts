// Presses Tab in a real shell.
import { spawnSync } from "node:child_process";
import { join } from "node:path";

export function hasShell(shell) {
  const isPresent = spawnSync(shell, ["--version"]).status === 0;
  if (!isPresent && process.env.DECANT_TEST_REQUIRE_ALL) throw new Error(`${shell} is required`);
  return isPresent;
}

const START = {
  bash: { command: "bash --norc --noprofile -i", setUp: (script) => `source ${script}` },
  zsh: { command: "zsh -f -i", setUp: (script) => `autoload compinit; compinit -u -D; source ${script}` },
  "zsh from fpath": {
    command: "zsh -f -i",
    setUp: (script) => `fpath=($(dirname ${script}) $fpath); autoload compinit; compinit -u -D`,
  },
  fish: { command: "fish --no-config -i", setUp: (script) => `source ${script}` },
};

/**
 * Types each line at an interactive shell, presses Tab and Enter, and returns the lines as `decant`
 * received them. In these shells `decant` is a function that writes down its arguments.
 */
export async function completeLines(world, variant, lines) {
  const [shell] = variant.split(" ");
  const script = world.write(join(world.home, "functions", "_decant"), world.ok("completion", shell));
  const log = join(world.home, "received");
  const record =
    shell === "fish" ? `function decant; echo "$argv" >> ${log}; end` : `decant() { echo "$*" >> ${log}; }`;
  const { command, setUp } = START[variant];
  const setUpFile = world.write(join(world.home, "set-up"), `${record}\n${setUp(script)}\n`);
  let prompted = Promise.withResolvers();
  let screen = "";
  const child = Bun.spawn(command.split(" "), {
    cwd: world.home,
    env: { ...world.env, TERM: "xterm" },
    terminal: {
      data(_, bytes) {
        screen += Buffer.from(bytes).toString();
        if (screen.includes("ready")) prompted.resolve();
      },
    },
  });
  try {
    child.terminal.write(`source ${setUpFile}; echo rea''dy\r`);
    await prompted.promise;
    for (const line of lines) {
      [prompted, screen] = [Promise.withResolvers(), ""];
      child.terminal.write(`decant ${line}\t ; echo rea''dy\r`);
      await prompted.promise;
    }
    return (await Bun.file(log).text()).trimEnd().split("\n");
  } finally {
    child.kill("SIGKILL");
    child.terminal.close();
  }
}
