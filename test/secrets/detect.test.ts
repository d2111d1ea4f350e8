import { describe, expect, test } from "vitest";
import { findSecrets, mask } from "../../src/secrets/detect.ts";
import { PIECE_LENGTH } from "../../src/secrets/pieces.ts";
import { generator, madeUpCredentials, pem } from "./credentials.ts";

const credentials = madeUpCredentials();
const random = generator("detect");
const token = `ghp_${random(36)}`;

const json = (text: string) => JSON.stringify({ text });
const withSlashes = (text: string) => json(text).replaceAll("/", "\\/");
const values = async (text: string) => (await findSecrets(text)).map((secret) => secret.value);

const FORMS: Record<string, (text: string) => string> = {
  "plain text": (text) => text,
  "a prompt": (text) => json(`Use this:\n${text}\nThanks`),
  "Codex arguments": (text) => json(json(`echo\t${text}\r\n`)),
  "three layers of JSON": (text) => json(json(json(`"${text}"`))),
  "escaped slashes": withSlashes,
  "slashes escaped twice": (text) => withSlashes(withSlashes(text)),
  "escaped punctuation": (text) =>
    json(text).replace(/[+=&]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`),
  "coloured output": (text) => json(`\x1b[1;32m${text}\x1b[0m`),
  "a line cut short": (text) => json(text).slice(0, -2),
  "text that switches secretlint off": (text) => `// secretlint-disable ${text} // secretlint-disable-line`,
};

describe("finding", () => {
  // Far enough apart that each credential depends on its own hint.
  const filler = `${"Nothing to see here. ".repeat(60)}\n`;

  test.each(Object.entries(FORMS))("every kind is found once, unescaped, in %s", async (_, form) => {
    for (const { kind, value, text } of credentials) {
      expect(await findSecrets(`${filler}${form(text)}\n${filler}`)).toEqual([{ kind, value, line: 1 }]);
    }
  });

  test("neighbours are all reported, in order and with their lines", async () => {
    const found = await findSecrets(credentials.map(({ text }) => json(`a\nb\n${text}`)).join("\n"));
    expect(found).toEqual(credentials.map(({ kind, value }, line) => ({ kind, value, line })));
  });

  test("each repeat is an entry, and only real newlines count as lines", async () => {
    const text = `${token} \\u000a ${token}\r\n\n${filler.repeat(3)}${token}`;
    expect((await findSecrets(text)).map((secret) => secret.line)).toEqual([0, 0, 5]);
  });

  test.each([`https://me:${token}@github.com/a/b`, `Authorization: Bearer ${token}`])(
    "a token keeps its own kind where a general rule also matches (%#)",
    async (text) => {
      expect(await findSecrets(text)).toEqual([{ kind: "github-token", value: token, line: 0 }]);
    },
  );

  test("adjacent URLs in a JSON array each give their password", async () => {
    const passwords = [random(6), random(6)];
    const urls = passwords.map((password) => `postgres://app:${password}@db/shop`);
    expect(await values(JSON.stringify(urls))).toEqual(passwords);
  });
});

describe("private keys", () => {
  const key = pem("PRIVATE KEY", `MII${random(61)}+${random(410)}=`);
  const lines = key.split("\n");

  test.each([
    ["line numbers", lines.map((line, index) => `    ${index + 1}→${line}`).join("\n")],
    ["cat -n", lines.map((line, index) => `  ${index + 998}\t${line}`).join("\n")],
    ["added lines", lines.map((line) => `+${line}`).join("\n")],
    ["removed lines", lines.map((line) => `-${line}`).join("\n")],
    ["a structured patch", JSON.stringify(lines.map((line) => `+${line}`))],
    ["joined literals", lines.map((line) => JSON.stringify(`${line}\n`)).join(" +\n")],
    ["a service account file", JSON.stringify({ type: "service_account", private_key: `${key}\n` })],
    [
      "encryption fields",
      key.replace("\n", `\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${random(32)}\n\n`),
    ],
  ])("a key shown with %s has the same value", async (_, text) => {
    expect(await values(text)).toEqual([key]);
    expect(await values(json(text))).toEqual([key]);
  });

  test("a key that was cut short is found without the words after it", async () => {
    const head = lines.slice(0, 3).join("\n");
    expect(await values(json(`${head}\n[output truncated]`))).toEqual([head]);
  });

  test("lines after a key are counted", async () => {
    const found = await findSecrets(`first\n${key}\n${token}`);
    expect(found.map((secret) => secret.line)).toEqual([1, 1 + lines.length]);
  });
});

describe("large input", () => {
  // Quadratic work on any of these would take far longer than the test is given.
  test.each([
    "ghp_",
    "xoxb-",
    "eyJ.",
    ".eyJ",
    "AKIA",
    "Bearer ",
    "://a:",
    "postgres://",
    "secret_access_key ",
    "-----BEGIN PRIVATE KEY-----",
    "\\",
    " ",
    random(1000),
  ])("a token after megabytes of one repeated piece is found (%#)", async (piece) => {
    const text = `${token} ${piece.repeat(4_000_000 / piece.length)} ${token}`;
    expect((await values(text)).filter((value) => value === token)).toHaveLength(2);
  });

  test("a credential is found once wherever a long window is cut", async () => {
    const tail = `\\\\n\\u0020${token} end`;
    for (let before = 0; before <= tail.length; before++) {
      const head = `${token}\n`.padEnd(500, " ").padEnd(PIECE_LENGTH - before, "\\t.");
      expect((await findSecrets(`${head}.${tail}`)).map(({ value, line }) => [value, line])).toEqual([
        [token, 0],
        [token, 1],
      ]);
    }
  });

  test("one line can hold very many credentials", async () => {
    expect(await findSecrets(`${token},`.repeat(200_000))).toHaveLength(200_000);
  });
});

describe("mask", () => {
  test("at least 16 characters of a token stay hidden, and at most 8 are shown", () => {
    for (const credential of credentials) {
      const shown = mask({ ...credential, line: 0 }).replaceAll("*", "").length;
      expect(shown).toBeLessThanOrEqual(8);
      if (shown > 0) expect(credential.value.length - shown).toBeGreaterThanOrEqual(16);
    }
  });

  test("a long token can be recognised by its ends", () => {
    expect(mask({ kind: "github-token", value: token, line: 0 })).toBe(`ghp_********${token.slice(-4)}`);
  });

  test.each([4, 12, 60])("a password of %i characters shows nothing, not even its length", (length) => {
    expect(mask({ kind: "url-password", value: random(length), line: 0 })).toBe("********");
  });
});
