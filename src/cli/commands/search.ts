import { folderName, formatDate } from "../../format.ts";
import { search } from "../../query/search.ts";
import { parseQuery } from "../../query/search-terms.ts";
import { HIDDEN_MARKS, type Marks } from "../../query/snippet.ts";
import type { Hit } from "../../shapes.ts";
import { inertLine } from "../../text.ts";
import type { App } from "../app.ts";
import type { Command } from "../command.ts";
import { limitOption, noteCut, printList } from "../list.ts";
import { stdout } from "../output.ts";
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
    if (isStyled && results.length > 0) return printHits(app, results);
    await printList(app, results, {
      plain: (hit) => [hit.session_id, hit.snippet],
      columns: [],
      whenEmpty: `No matches for: ${query}`,
    });
  },
};

async function printHits(app: App, hits: Hit[]): Promise<void> {
  const { clip } = await import("../table.ts");
  const { bold, cyan, dim, red, yellow, isColorSupported } = app.colors;
  const marked = new RegExp(`${HIDDEN_MARKS[0]}(.*?)(?:${HIDDEN_MARKS[1]}|$)`, "g");
  const lines = hits.flatMap((hit, at) => {
    const where = `${formatDate(hit.timestamp)} ${inertLine(folderName(hit.project))}`.trim();
    const title = clip(inertLine(hit.session_title ?? ""), Math.max(20, stdout.width - where.length - 12));
    const heading =
      hit.session_id === hits[at - 1]?.session_id
        ? []
        : [`${yellow(hit.session_id)}  ${bold(title)}  ${cyan(where)}`];
    const place = `  #${hit.message_seq} ${hit.block_type === "text" ? hit.role : hit.block_type.replace("_", " ")}  `;
    const snippet = clip(inertLine(hit.snippet), Math.max(70, stdout.width - place.length));
    return [
      ...heading,
      dim(place) + snippet.replace(marked, (_, word) => (isColorSupported ? bold(red(word)) : `[${word}]`)),
    ];
  });
  app.print(lines);
  app.note(`Read one with: decant show ${hits[0]?.session_id} --offset ${hits[0]?.message_seq}`);
}
