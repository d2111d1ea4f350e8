import { diffArrays } from "diff";

const MAX_CHANGED_LINES = 1000;

const linesOf = (text: string) => (text === "" ? [] : text.split("\n"));

/** Each line starts with `+`, `-` or a space, as in a patch. */
export function lineDiff(before: string, after: string): string {
  const [old, now] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(old, now, { maxEditLength: MAX_CHANGED_LINES }) ?? [
    { value: old, added: false, removed: true },
    { value: now, added: true, removed: false },
  ];
  return changes
    .flatMap(({ value, added, removed }) => value.map((line) => (added ? "+" : removed ? "-" : " ") + line))
    .join("\n");
}
