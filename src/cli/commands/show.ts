import { resolveId } from "../../lifecycle/ids.ts";
import { readOutline, streamMessages } from "../../query/detail.ts";
import { writeSession } from "../../query/export.ts";
import { writeInBulk } from "../../write.ts";
import type { Command } from "../command.ts";
import { stdout } from "../output.ts";

export const show: Command = {
  arguments: "<id>",
  summary: "Read a session",
  options: [
    ["--offset <seq>", "Start at this message, as numbered by search"],
    ["--limit <n>", "At most this many messages"],
    ["--full", "Do not fold tool output and reasoning"],
    ["--no-pager", "Print straight to the terminal"],
  ],
  examples: [
    "decant show 12",
    "decant show 7acd37a8 --offset 40 --limit 10 --full",
    "decant show 12 > session.md",
  ],

  async run(app) {
    const page = { offset: app.integer("offset", 0), limit: app.integer("limit", 0) };
    const archive = await app.open("reading");
    const id = await archive.read((db) => resolveId(db, app.words[0] ?? ""));
    if (app.isJson || !app.isTerminal) {
      return writeSession(
        archive,
        id,
        app.isJson ? "json" : "md",
        (text) => writeInBulk(text, (data) => stdout.write(data)),
        page,
      );
    }
    const [{ renderTranscript }, { printPaged }] = await Promise.all([
      import("../transcript.ts"),
      import("../pager.ts"),
    ]);
    const outline = await archive.read((db) => readOutline(db, id, page));
    const messages = streamMessages(archive, outline.summary, page);
    await printPaged(
      app,
      renderTranscript(outline, messages, { colors: app.colors, isFull: app.has("full") }),
    );
  },
};
