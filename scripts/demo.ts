// Runs the main job on the sample history, in a scratch home that is removed afterwards.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { styleText } from "node:util";
import { ROOT } from "./compile.ts";

const STEPS: [purpose: string, command: string][] = [
  ["Store the transcripts in a new archive", "sync"],
  ["List the sessions", "ls"],
  ["Find one", "search webhook --limit 3"],
  ["Hide a finished project", "archive --project /home/dev/docs-site"],
  ["One session holds a password", "secrets"],
  ["Erase that session", "delete --contains hunter2-is-fake --yes"],
  ["Its source file is still there, but it does not come back", "sync"],
  ["See what is left", "ls"],
];

const home = mkdtempSync(join(tmpdir(), "decant-demo-"));
const env = {
  ...process.env,
  HOME: home,
  DECANT_DB: join(home, "archive.db"),
  DECANT_CLAUDE_DIR: join(ROOT, "sample", "claude", "projects"),
  DECANT_CODEX_DIR: join(ROOT, "sample", "codex"),
};

try {
  for (const [purpose, command] of STEPS) {
    console.log(`\n${styleText("dim", `# ${purpose}`)}\n${styleText("bold", `$ decant ${command}`)}`);
    const { status } = spawnSync(join(ROOT, "dist", "decant"), command.split(" "), { env, stdio: "inherit" });
    if (status !== 0) throw new Error(`decant ${command} failed`);
  }
} finally {
  rmSync(home, { recursive: true });
}
