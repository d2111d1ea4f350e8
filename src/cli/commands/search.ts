import { search } from "../../query/search.ts";
import { parseQuery } from "../../query/search-terms.ts";
import { HIDDEN_MARKS, type Marks } from "../../query/snippet.ts";
import type { Command } from "../command.ts";
import { limitOption, noteCut, printList } from "../list.ts";
import { FILTER_OPTIONS, filtersOf } from "../selection.ts";

const DEFAULT_LIMIT = 30;
const ARCHIVED_HELP = "Accepted, but search never shows archived sessions";
const ARCHIVED_HINT =
  "Search leaves out archived sessions. `decant ls --include-archived --contains TEXT` looks in them too.";
const BRACKETS: Marks = ["[", "]"];

export const searchCommand: Command = {
  arguments: "<...query>",
  summary: "Search what was said and done",
  options: [
    ...FILTER_OPTIONS.filter(([flag]) => flag !== "--archived"),
    ["--archived", ARCHIVED_HELP],
    ["--include-archived", ARCHIVED_HELP],
    limitOption(DEFAULT_LIMIT),
  ],
  examples: [
    "decant search flaky migration",
    `decant search '"connection reset"' --project .`,
    "decant search --force-with-lease",
  ],
  takesAnyWord: true,

  async run(app) {
    const isStyled = app.isTerminal && !app.isJson;
    const limit = app.integer("limit", DEFAULT_LIMIT);
    const query = app.words.join(" ");
    const options = {
      ...filtersOf(app),
      query,
      limit,
      include_subagents: true,
      marks: isStyled ? HIDDEN_MARKS : BRACKETS,
    };
    parseQuery(query);
    const archive = await app.open("reading");
    const { results, has_more } = await archive.read((db) => search(db, options));
    if (app.has("archived") || app.has("include-archived")) app.afterwards(ARCHIVED_HINT);
    const flagLike =
      results.length === 0 && app.words.length > 1 && app.words.find((word) => word.startsWith("--"));
    if (flagLike) app.afterwards(`${flagLike} is not an option of search, so it was looked for as text.`);
    if (has_more) noteCut(app, limit);
    if (isStyled && results.length > 0) return (await import("../hits.ts")).printHits(app, results);
    await printList(app, results, {
      plain: (hit) => [hit.session_id, hit.snippet],
      columns: [],
      whenEmpty: `No matches for: ${query}`,
    });
  },
};
