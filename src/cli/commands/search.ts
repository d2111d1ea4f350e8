import { search } from "../../query/search.ts";
import { parseQuery } from "../../query/search-terms.ts";
import { HIDDEN_MARKS, type Marks } from "../../query/snippet.ts";
import type { Command } from "../command.ts";
import { limitOption, noteCut, printList } from "../list.ts";
import { filtersOf, SCOPE_OPTIONS } from "../selection.ts";

const DEFAULT_LIMIT = 30;
const BRACKETS: Marks = ["[", "]"];

export const searchCommand: Command = {
  arguments: "<...query>",
  summary: "Search everything that was said and done",
  options: [...SCOPE_OPTIONS, limitOption(DEFAULT_LIMIT)],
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
    if (has_more) noteCut(app, limit);
    if (isStyled && results.length > 0) return (await import("../hits.ts")).printHits(app, results);
    await printList(app, results, {
      plain: (hit) => [hit.session_id, hit.snippet],
      columns: [],
      whenEmpty: `No matches for: ${query}`,
    });
  },
};
