import fc from "fast-check";
import { expect, test } from "vitest";
import { matcherFor } from "../../src/lifecycle/contains.ts";

const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const escaping =
  (pattern, spell = escapeUnit) =>
  (text) =>
    `"${text
      .split("")
      .map((unit) => (pattern.test(unit) ? spell(unit) : JSON.stringify(unit).slice(1, -1)))
      .join("")}"`;

/** How JSON writers spell a string. */
const WRITERS = [
  JSON.stringify,
  escaping(/[^ -~]/),
  escaping(/[^ -~]/, (unit) => `\\u${escapeUnit(unit).slice(2).toUpperCase()}`),
  escaping(/[<>&'=+\u2028]/),
  escaping(/\//, () => "\\/"),
  escaping(/[\s\S]/),
];
const unit = fc.constantFrom(..."abnu07 \"\\/\n\r\t\b<&'=+.*([$é漢😀\u2028\u0001");
const text = (minLength) => fc.string({ unit, minLength, maxLength: 40 });
const nesting = fc.array(fc.constantFrom(...WRITERS), { minLength: 1, maxLength: 3 });
const lineOf = (value, writers) => writers.reduce((inner, write) => `{"field":${write(inner)}}`, value);
const holds = (line, needle) => matcherFor(needle)(Buffer.from(`{"other":1}\n${line}\n`));

test("text is found however it is escaped, in JSON inside JSON too", () => {
  const property = fc.property(text(0), text(1), text(0), nesting, (before, needle, after, writers) =>
    holds(lineOf(before + needle + after, writers), needle),
  );
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("text that differs in one character is not found", () => {
  const property = fc.property(
    text(0),
    text(0),
    nesting,
    (start, end, writers) => !holds(lineOf(`${start}X${end}`, writers), `${start}Y${end}`),
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["a key", String.raw`{"pa\"ss":1}`],
  ["a broken line", String.raw`{"text":"pa\"ss`],
  ["JSON inside prose", JSON.stringify({ text: `It printed ${JSON.stringify('pa"ss')} and stopped` })],
  ["a field that a later one of the same name hides", String.raw`{"text":"pa\"ss","text":"other"}`],
])("text is found in %s", (_, line) => expect(holds(line, 'pa"ss')).toBe(true));
