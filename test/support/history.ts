// Writes the files that the two agents would, for the model-based test.
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { claude, codex, jsonl, newId } from "./records.ts";

/**
 * A file is a list of exchanges. Each has a word of its own, which its copies repeat, and a `key`
 * that stands for its record ids, which a Claude fork changes.
 */
export class History {
  files = [];
  #world;
  #words = 0;

  constructor(world) {
    this.#world = world;
  }

  write(tool) {
    return this.#create({ tool });
  }

  append(file) {
    const exchange = this.#exchange(file);
    file.exchanges.push(exchange);
    if (existsSync(file.path)) this.#world.append(file.path, exchange.records);
  }

  /** Codex resumes in the same file; Claude Code has also copied the history to a new one. */
  resume(file) {
    if (file.tool === "codex" || file.root) return this.append(file);
    return this.#create({ tool: file.tool, copies: file.exchanges });
  }

  fork(file) {
    if (file.tool === "codex")
      return this.#create({ tool: "codex", copies: file.exchanges, fields: { forked_from_id: file.id } });
    const id = newId();
    const copies = file.exchanges.map(({ word, records }) => ({
      word,
      key: newId(),
      isRenamed: true,
      records: claude
        .forkOf(file.id, records)
        .map(({ agentId, isSidechain, ...one }) => ({ ...one, sessionId: id })),
    }));
    return this.#create({ tool: file.tool, id, copies });
  }

  subagent(parent, opensWithHistory) {
    if (parent.tool === "codex")
      return this.#create({
        tool: "codex",
        parent: parent.id,
        copies: opensWithHistory ? parent.exchanges : [],
      });
    const [root, agentId] = [parent.root ?? parent.id, `a${this.files.length}`];
    const file = this.#create({
      tool: parent.tool,
      id: `agent-${agentId}@${root}`,
      root,
      agentId,
      parent: parent.id,
    });
    if (parent.agentId) this.#world.write(sidecarOf(file.path), jsonl([{ parentAgentId: parent.agentId }]));
    return file;
  }

  move(file) {
    if (!existsSync(file.path)) return;
    const before = file.path;
    file.path =
      file.tool === "codex"
        ? join(
            this.#world.codexDir,
            before.includes("archived") ? "sessions" : "archived_sessions",
            basename(before),
          )
        : before.replace(/-srv-app[^/]*/, (folder) => `${folder}-moved`);
    mkdirSync(dirname(file.path), { recursive: true });
    renameSync(before, file.path);
    if (file.root && existsSync(sidecarOf(before))) renameSync(sidecarOf(before), sidecarOf(file.path));
  }

  /** Drops the last exchange, but never the first that is the file's own. */
  truncate(file) {
    if (file.exchanges.length > file.copied + 1) file.exchanges.pop();
    if (existsSync(file.path)) this.#save(file);
  }

  /** Takes the file away, or brings it back. One with renamed copies stays: nothing else links its forks to their original. */
  vanish(file) {
    if (!existsSync(file.path)) this.#save(file);
    else if (!file.exchanges.some(({ isRenamed }) => isRenamed)) rmSync(file.path);
  }

  get onDisk() {
    return this.files.filter(({ path }) => existsSync(path));
  }

  #create({ id = newId(), copies = [], ...rest }) {
    const file = { id, ...rest, exchanges: [...copies], copied: copies.length };
    const { claudeDir, codexDir } = this.#world;
    if (file.tool === "codex") file.path = join(codexDir, "sessions", `rollout-${id}.jsonl`);
    else
      file.path = join(
        claudeDir,
        "-srv-app",
        `${file.root ? `${file.root}/subagents/agent-${file.agentId}` : id}.jsonl`,
      );
    file.exchanges.push(this.#exchange(file));
    this.files.push(file);
    this.#save(file);
    return file;
  }

  #exchange({ tool, id, root, agentId, exchanges }) {
    const word = `word${++this.#words}x`;
    // No two exchanges are equally long, so a file that is cut and regrown never keeps its size.
    const reply = ".".repeat(this.#words);
    const owner = root ? { sessionId: root, agentId, isSidechain: true } : { sessionId: id };
    const records =
      tool === "codex"
        ? codex.turn(word, reply, { number: exchanges.length + 1 })
        : [claude.user(word, owner), claude.assistant(reply, { ...owner, usage: { input_tokens: 100 } })];
    return { word, key: newId(), records };
  }

  #save({ tool, id, parent, fields, exchanges, path }) {
    const header =
      tool !== "codex" ? [] : [parent ? codex.childHeader(id, parent) : codex.header(id, fields)];
    this.#world.write(path, [...header, ...exchanges.flatMap(({ records }) => records)]);
  }
}

const sidecarOf = (path) => path.replace(/\.jsonl$/, ".meta.json");
