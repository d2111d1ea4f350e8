import { plural } from "../../format.ts";
import { findSecretsInArchive } from "../../query/secrets.ts";
import type { Command } from "../command.ts";
import { printList } from "../list.ts";
import { progressBar } from "../progress.ts";
import { filtersOf, SCOPE_OPTIONS } from "../selection.ts";

export const secrets: Command = {
  summary: "Report credentials found in the archive, archived sessions included",
  options: SCOPE_OPTIONS,
  examples: ["decant secrets", "decant secrets --project . --json", "decant delete --has-secret"],

  async run(app) {
    const filters = filtersOf(app);
    const archive = await app.open("reading");
    const bar = progressBar(app, "Scanning");
    const findings = await archive
      .read((db) => findSecretsInArchive(db, filters, bar.update))
      .finally(bar.clear);
    await printList(app, findings, {
      plain: (row) => [row.session_id, row.message_seq, row.kind, row.masked, row.count],
      columns: [
        { title: "SESSION", cell: (row) => row.session_id, isNumeric: true, color: "yellow" },
        { title: "MESSAGE", cell: (row) => row.message_seq ?? "other", isNumeric: true },
        { title: "KIND", cell: (row) => row.kind },
        { title: "VALUE", cell: (row) => row.masked },
        { title: "TIMES", cell: (row) => row.count, isNumeric: true },
      ],
      whenEmpty: "Found no credentials.",
    });
    if (findings.length === 0) return;
    app.note([
      `Found credentials in ${plural(new Set(findings.map((row) => row.session_id)).size, "session")}. Rotate them: the agents' own files and the model's provider have seen them too.`,
      "`decant delete --has-secret` erases those sessions from the archive.",
    ]);
  },
};
