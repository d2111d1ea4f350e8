import { formatBytes, formatCost, formatDate } from "../../format.ts";
import { listProjects } from "../../query/stats.ts";
import type { Command } from "../command.ts";
import { printList } from "../list.ts";
import { SCOPE_OPTIONS, scopeOf } from "../selection.ts";

export const projectLs: Command = {
  summary: "List the folders that sessions ran in",
  options: SCOPE_OPTIONS,
  examples: ["decant project ls", "decant project ls --project ~/clients --json"],

  async run(app) {
    const scope = scopeOf(app);
    const archive = await app.open("reading");
    await printList(app, await archive.read((db) => listProjects(db, scope)), {
      // Upstream's columns. Its second tells projects from worktrees; here every folder is a project.
      plain: (row) => [
        ...[row.id, "project", row.path, row.session_tools.join(), row.sessions],
        ...[row.estimated_cost_usd?.toFixed(2) ?? "unknown", row.last_seen_at],
      ],
      columns: [
        { title: "SESSIONS", cell: (row) => row.sessions, isNumeric: true },
        { title: "COST", cell: (row) => formatCost(row.estimated_cost_usd), isNumeric: true },
        { title: "SIZE", cell: (row) => formatBytes(row.size_bytes), isNumeric: true, isOptional: true },
        { title: "LAST SEEN", cell: (row) => formatDate(row.last_seen_at), isOptional: true, color: "dim" },
        { title: "PATH", cell: (row) => row.path, shrinks: { end: "start", to: 30 }, color: "cyan" },
      ],
      whenEmpty: "No projects match.",
    });
  },
};
