import { spawn, spawnSync } from "node:child_process";
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { expect, onTestFinished } from "vitest";
import { jsonl } from "./records.ts";
import { RUNTIMES } from "./runtimes.ts";

/** A scratch home with the agents' folders and an archive, removed when the test ends. */
export class World {
  constructor({ runtime = RUNTIMES.binary, isKept = false } = {}) {
    this.runtime = runtime;
    this.home = realpathSync(mkdtempSync(join(tmpdir(), "decant-test-")));
    this.claudeDir = join(this.home, "claude", "projects");
    this.codexDir = join(this.home, "codex");
    this.db = join(this.home, "data", "archive.db");
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      TZ: "UTC",
      DECANT_DB: this.db,
      DECANT_CLAUDE_DIR: this.claudeDir,
      DECANT_CODEX_DIR: this.codexDir,
      DECANT_NO_OPEN: "1",
      DENO_NO_UPDATE_CHECK: "1",
    };
    if (!isKept) onTestFinished(() => this.remove());
  }

  remove() {
    rmSync(this.home, { recursive: true, force: true });
  }

  /** Records, text or bytes. Returns the path. */
  write(path, content) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, Array.isArray(content) ? jsonl(content) : content);
    return path;
  }

  append(path, content) {
    appendFileSync(path, Array.isArray(content) ? jsonl(content) : content);
  }

  claude(id, records, { project = "-srv-app" } = {}) {
    return this.write(join(this.claudeDir, project, `${id}.jsonl`), owned(records, { sessionId: id }));
  }

  subagent(rootId, agentId, records, { project = "-srv-app", sidecar } = {}) {
    const stem = join(this.claudeDir, project, rootId, "subagents", `agent-${agentId}`);
    if (sidecar) this.write(`${stem}.meta.json`, JSON.stringify(sidecar));
    return this.write(`${stem}.jsonl`, owned(records, { sessionId: rootId, agentId, isSidechain: true }));
  }

  codex(id, records) {
    return this.write(
      join(this.codexDir, "sessions", "2026", "03", "10", `rollout-2026-03-10T12-00-00-${id}.jsonl`),
      records,
    );
  }

  /** Runs a command to its end, whatever its exit code. */
  run(args, { input = "", env = {} } = {}) {
    const [program, ...first] = this.runtime;
    const options = {
      input,
      env: { ...this.env, ...env },
      cwd: this.home,
      encoding: "utf8",
      maxBuffer: 1 << 30,
      timeout: 100_000,
    };
    const { status, stdout, stderr } = spawnSync(program, [...first, ...args.map(String)], options);
    return { code: status, stdout, stderr };
  }

  /** Starts a command. `done` resolves as `run` returns. */
  start(args, { env = {} } = {}) {
    const [program, ...first] = this.runtime;
    const child = spawn(program, [...first, ...args.map(String)], {
      env: { ...this.env, ...env },
      cwd: this.home,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    const done = new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
    return { child, output, done };
  }

  /** Runs a command that must succeed, and returns its stdout. */
  ok(...args) {
    const { code, stdout, stderr } = this.run(args);
    expect(code, `decant ${args.join(" ")}\n${stderr}`).toBe(0);
    return stdout;
  }

  json(...args) {
    return JSON.parse(this.ok(...args, "--json"));
  }

  /** Every stored session, subagents and archived ones included. */
  sessions(...flags) {
    return this.json("ls", "--limit", "0", "--include-subagents", "--include-archived", ...flags);
  }

  sourceIds(...flags) {
    return this.sessions(...flags)
      .map((session) => session.source_session_id)
      .sort();
  }

  async sql(statement, args = []) {
    const client = createClient({ url: pathToFileURL(this.db).href, timeout: 10_000 });
    try {
      return (await client.execute({ sql: statement, args })).rows.map((row) => ({ ...row }));
    } finally {
      client.close();
    }
  }

  /** The names of the archive's files that hold this text, in any letter case, or these bytes. */
  filesHolding(needle) {
    const folder = dirname(this.db);
    return readdirSync(folder).filter((name) => {
      // Another process reads, since closing a descriptor here would drop this one's SQLite locks.
      const bytes = spawnSync("cat", [join(folder, name)], { maxBuffer: 1 << 30 }).stdout;
      if (typeof needle !== "string") return bytes.includes(needle);
      return bytes
        .toString("latin1")
        .toLowerCase()
        .includes(Buffer.from(needle).toString("latin1").toLowerCase());
    });
  }
}

/** Fills in the fields that say whose records these are, where they have a uuid and do not say otherwise. */
const owned = (records, owner) => records.map((record) => (record.uuid ? { ...owner, ...record } : record));
