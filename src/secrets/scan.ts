import { isPassword, type Match } from "./match.ts";
import { matchPatterns } from "./patterns.ts";
import { isPlaceholder } from "./placeholders.ts";
import { matchPrivateKeys } from "./private-key.ts";
import { matchSecretlint } from "./secretlint.ts";

/** Runs every rule over unescaped text. Returns matches in order, one for each credential. */
export async function scan(text: string): Promise<Match[]> {
  const matches = [...(await matchSecretlint(text)), ...matchPatterns(text)]
    .filter((match) => !isPlaceholder(match))
    .concat(matchPrivateKeys(text))
    .sort(byPlaceThenPrecision);

  const distinct: Match[] = [];
  let covered = 0;
  for (const match of matches) {
    if (match.start < covered) continue;
    distinct.push(match);
    covered = match.start + match.value.length;
  }
  return distinct;
}

// A token used as a URL's password keeps its own kind. Other ties keep the order of the rules.
function byPlaceThenPrecision(a: Match, b: Match): number {
  return a.start - b.start || Number(isPassword(a.kind)) - Number(isPassword(b.kind));
}
