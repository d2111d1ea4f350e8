import type { Command } from "./command.ts";

type Load = () => Promise<Command>;

/** Each is loaded only when it runs, so that a command pays for nothing but its own imports. */
export const COMMANDS: Record<string, Load> = {
  sync: async () => (await import("./commands/sync.ts")).syncCommand,
  watch: async () => (await import("./commands/watch.ts")).watchCommand,
  serve: async () => (await import("./commands/serve.ts")).serveCommand,
  ls: async () => (await import("./commands/ls.ts")).ls,
  show: async () => (await import("./commands/show.ts")).show,
  search: async () => (await import("./commands/search.ts")).searchCommand,
  stats: async () => (await import("./commands/stats.ts")).stats,
  "project ls": async () => (await import("./commands/project.ts")).projectLs,
  files: async () => (await import("./commands/files.ts")).files,
  "tool stats": async () => (await import("./commands/tool.ts")).toolStats,
  "mcp stats": async () => (await import("./commands/tool.ts")).mcpStats,
  export: async () => (await import("./commands/export.ts")).exportCommand,
  archive: async () => (await import("./commands/archive.ts")).archiveCommand,
  unarchive: async () => (await import("./commands/archive.ts")).unarchiveCommand,
  delete: async () => (await import("./commands/delete.ts")).deleteCommand,
  "session rm": async () => (await import("./commands/session-rm.ts")).sessionRm,
  "tombstones ls": async () => (await import("./commands/tombstones.ts")).tombstonesLs,
  "tombstones lift": async () => (await import("./commands/tombstones.ts")).tombstonesLift,
  "rules add": async () => (await import("./commands/rules.ts")).rulesAdd,
  "rules ls": async () => (await import("./commands/rules.ts")).rulesLs,
  "rules rm": async () => (await import("./commands/rules.ts")).rulesRm,
  secrets: async () => (await import("./commands/secrets.ts")).secrets,
  "state export": async () => (await import("./commands/state.ts")).stateExport,
  "state import": async () => (await import("./commands/state.ts")).stateImport,
  "db info": async () => (await import("./commands/db.ts")).dbInfo,
  "db check": async () => (await import("./commands/db.ts")).dbCheck,
  "db migrate": async () => (await import("./commands/db.ts")).dbMigrate,
  "db vacuum": async () => (await import("./commands/db.ts")).dbVacuum,
  "db backup": async () => (await import("./commands/db.ts")).dbBackup,
  completion: async () => (await import("./commands/completion.ts")).completion,
};

/** Upstream Decant's other spellings. */
export const ALIASES = new Map([
  ["session ls", "ls"],
  ["session show", "show"],
  ["tool ls", "tool stats"],
  ["mcp ls", "mcp stats"],
]);
