import { useState } from "react";
import { withCommas } from "../../../format.ts";
import { inert } from "../../../text.ts";
import { Button } from "../../components/button.tsx";

const AT_FIRST = 20_000;
const GROWTH = 10;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the colour codes in a command's output
const COLOURS = /\x1b\[[\d;]*m/g;

export const readable = (text: string) => inert(text.replace(COLOURS, ""));

/** The start of a text that could take seconds to lay out, and the button that shows more of it. */
export function useLongText(text: string) {
  const [length, setLength] = useState(AT_FIRST);
  const more = text.length > length && (
    <Button kind="quiet" className="show-more" onClick={() => setLength(length * GROWTH)}>
      Show more ({withCommas(text.length - length)} characters left)
    </Button>
  );
  return { shown: readable(text.slice(0, length)), more };
}
