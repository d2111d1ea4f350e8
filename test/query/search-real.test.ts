// Search against a plain scan of the real recordings. The scan shares no code with the readers or the index.
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { filesUnder } from "../support/contents.ts";
import { seeded, withCore } from "../support/core.ts";
import { hasRealTranscripts, REAL_TRANSCRIPTS, sourcesOf } from "../support/real-transcripts.ts";

const SETS = ["claude-code-log", "spotter", "irrlicht"];

const valuesIn = (value) =>
  typeof value === "object"
    ? Object.values(value ?? {}).flatMap(valuesIn)
    : typeof value === "boolean"
      ? []
      : [value];

function contentTexts(content) {
  if (!Array.isArray(content)) return [content];
  return content.flatMap((block) => [
    ...[block.text, block.thinking, block.name, block.tool_name],
    ...valuesIn(block.input),
    ...contentTexts(block.content),
  ]);
}

function claudeTexts(record) {
  if (record.type === "system") return [record.content];
  if (record.attachment?.type === "queued_command") return contentTexts(record.attachment.prompt);
  return ["user", "assistant"].includes(record.type) ? contentTexts(record.message.content) : [];
}

function codexTexts({ type, payload }) {
  if (type === "compacted") return [payload.message];
  if (type !== "response_item") return [];
  const wrapped = /^\{"output":.*"exit_code"/s.test(payload.output);
  return [
    ...[payload.name, payload.input, ...valuesIn(JSON.parse(payload.arguments ?? "null"))],
    ...[
      payload.content,
      payload.summary,
      wrapped ? JSON.parse(payload.output).output : payload.output,
    ].flatMap(contentTexts),
  ];
}

function wordsIn(texts) {
  const visible = texts
    .join("\n")
    .split("\x1b")
    .map((piece, at) => (at ? piece.replace(/^\[[\d;]*[mK]/, "") : piece));
  const plain = visible.join("").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return new Set(plain.match(/[\p{L}\p{N}]+/gu));
}

/** The words of each session, by the last part of its source id. */
function scan(set) {
  const words = new Map();
  const files = filesUnder(join(REAL_TRANSCRIPTS, set));
  for (const [path, bytes] of Object.entries(files)) {
    if (!path.endsWith(".jsonl") || path.endsWith("journal.jsonl") || bytes.length === 0) continue;
    const records = bytes
      .toString()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const isCodex = path.startsWith("codex");
    const name = isCodex ? records[0].payload.id : basename(path, ".jsonl");
    const texts = records.flatMap(isCodex ? codexTexts : claudeTexts);
    const saved = Object.keys(files).filter(
      (other) =>
        other.includes("tool-results") &&
        texts.some((text) => `${text}`.startsWith("<persisted-output>") && text.includes(basename(other))),
    );
    words.set(name, wordsIn([...texts, ...saved.map((other) => files[other])]));
  }
  return words;
}

test.skipIf(!hasRealTranscripts).each(SETS)(
  "in %s, a third of 500 words find the sessions that a plain scan does",
  (set) =>
    withCore(async (core, world) => {
      Object.assign(world.env, sourcesOf(set));
      world.ok("sync");
      const words = scan(set);
      const sessions = new Map(
        (await core.sessions()).map((one) => [one.id, one.source_session_id.split("@")[0]]),
      );
      const vocabulary = [...new Set([...words.values()].flatMap((own) => [...own]))]
        .filter((word) => word.length < 100)
        .sort();

      for (const at of fc.sample(fc.noBias(fc.nat(vocabulary.length - 1)), seeded(167))) {
        const word = vocabulary[at];
        const { results } = await core.search(`"${word}"`);
        const found = results
          .filter((hit) => hit.block_type !== "title")
          .map((hit) => sessions.get(hit.session_id));
        const holders = [...words].filter(([, own]) => own.has(word)).map(([name]) => name);
        expect([...new Set(found)].sort(), word).toEqual(holders.sort());
        for (const { snippet } of results) expect(snippet, word).toMatch(/\[.+\]/);
      }
    }),
);
