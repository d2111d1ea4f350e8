// Search results as a terminal shows them.
import stringWidth from "string-width";
import { folderName, formatDate } from "../format.ts";
import { HIDDEN_MARKS } from "../query/snippet.ts";
import type { Hit } from "../shapes.ts";
import { inertLine } from "../text.ts";
import type { App, Colors } from "./app.ts";
import { stdout } from "./output.ts";
import { clip } from "./table.ts";

const [OPEN, CLOSE] = HIDDEN_MARKS;
const MARKED = new RegExp(`${OPEN}(.*?)(?:${CLOSE}|$)`, "g");
const KINDS: Record<string, string> = { tool_use: "call", tool_result: "output", web_search: "output" };

const placeOf = ({ message_seq, block_type, role }: Hit) =>
  block_type === "title"
    ? "title"
    : `#${message_seq} ${block_type === "text" ? role : (KINDS[block_type] ?? block_type)}`;

/** A session's hits stand together, where its best one ranks. */
export function printHits(app: App, hits: Hit[]): void {
  const placeWidth = hits.reduce((widest, hit) => Math.max(widest, placeOf(hit).length), 0);
  // Two gaps, and a cell for the bracket that closes a match cut short.
  const room = Math.max(20, stdout.width - placeWidth - 5);
  const lines = [...Map.groupBy(hits, (hit) => hit.session_id).values()].flatMap((group) =>
    group.flatMap((hit, at) => [
      ...(at === 0 ? [heading(hit, app.colors)] : []),
      `  ${app.colors.dim(placeOf(hit).padEnd(placeWidth))}  ${excerpt(hit, room, app.colors)}`,
    ]),
  );
  app.print(lines);
  app.note(`Read one with: decant show ${hits[0]?.session_id} --offset ${hits[0]?.message_seq}`);
}

function heading(
  { session_id, session_title, timestamp, project }: Hit,
  { bold, cyan, yellow }: Colors,
): string {
  const where = `${formatDate(timestamp)} ${clip(inertLine(folderName(project)), 20)}`.trim();
  const room = Math.max(20, stdout.width - stringWidth(`${session_id}    ${where}`));
  return `${yellow(session_id)}  ${bold(clip(inertLine(session_title ?? "(untitled)"), room))}  ${cyan(where)}`;
}

/** Cut so that the first match stays in view. */
function excerpt({ snippet }: Hit, room: number, { bold, red, isColorSupported }: Colors): string {
  const text = inertLine(snippet);
  const first = Math.max(0, text.indexOf(OPEN));
  const spare = room - stringWidth(text.slice(first));
  const lead = clip(text.slice(0, first), Math.max(room / 3, spare), "start");
  const shown = clip(lead + text.slice(first), room);
  return shown.replace(MARKED, (_, word) => (isColorSupported ? bold(red(word)) : `[${word}]`));
}
