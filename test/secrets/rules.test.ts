import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { expect, test } from "vitest";
import { findSecrets } from "../../src/secrets/detect.ts";
import { matchPatterns, PATTERNS } from "../../src/secrets/patterns.ts";
import { findWindows } from "../../src/secrets/prefilter.ts";
import { scan } from "../../src/secrets/scan.ts";
import { KINDS, matchSecretlint } from "../../src/secrets/secretlint.ts";
import { unescapeJson } from "../../src/secrets/unescape.ts";
import { generator, madeUpCredentials, pem } from "./credentials.ts";

const random = generator("rules");
const samples = madeUpCredentials()
  .map(({ text }) => unescapeJson(text))
  .join("\n");
const kindsOf = (matches: { kind: string }[]) => new Set(matches.map((match) => match.kind));

const NEAR_MISSES: Record<string, string[]> = {
  "anthropic-key": ["sk-ant-api03-...", `sk-ant-api03-${"x".repeat(93)}AA`],
  "aws-access-key-id": [`AKIA${"IOSFODNN7"}EXAMPLE`, `${random(9)}AKIA${random(16, "QRS234")}`],
  "aws-secret-key": [`secret_access_key = ${random(41)}`, "secret_access_key = os.environ['KEY']"],
  "azure-storage-key": [`AccountKey=${random(20)}==`, `AccountKey=Eby8vdM02xNOcqFl${random(70)}==`],
  "basic-auth-password": ["Basic understanding of Go", "Authorization: Basic <credentials>"],
  "bearer-token": [
    "Bearer $ACCESS_TOKEN",
    "bearer authentication/authorization",
    "Bearer not-a-valid-token-123",
  ],
  "database-password": [
    "postgres://app:password123@db/a",
    "mysql://app:<password>@db/a",
    "mongodb://db:27017",
  ],
  "digitalocean-token": [`dop_v1_${random(64, "ghijk5")}`],
  "discord-webhook": ["https://discord.com/api/webhooks/{id}/{token}"],
  "github-token": [`ghp_${"x".repeat(36)}`, `ghp_12345678${random(28)}`, `ghp_${random(35)}`],
  "google-access-token": [`ya29.${random(20)}...`],
  "google-api-key": [`${random(8)}+AIza${random(35)}/${random(8)}`, `AIza${random(36)}`],
  "google-client-secret": [`GOCSPX-${random(20)}`],
  jwt: [
    `eyJ${random(17)}.eyJ${random(30)}`,
    `eyJ${random(17)}.${btoa('{"sub":"1234567890"} ')}.${random(43)}`,
  ],
  "npm-token": ["_authToken=$NPM_TOKEN_FOR_PUBLISHING", "npm_config_user_agent_of_this_long_names"],
  "openai-key": [`sk-proj-your-key-${random(40)}`, `task-admin-${random(40)}`],
  "openrouter-key": [`sk-or-v1-${"0".repeat(64)}`],
  "private-key": [
    pem("PRIVATE KEY", "MIIEvQ..."),
    pem("PUBLIC KEY", random(400)),
    `if (text.startsWith("-----BEGIN PRIVATE KEY-----")) return "${random(64, "abcdef0123")}";`,
  ],
  "pypi-token": [`pypi-AgE${random(20)}`],
  "sendgrid-key": [`MSG.${random(22)}.${random(43)}`],
  "slack-token": ["xoxb-your-bot-token-goes-here", "xoxb-1-2"],
  "stripe-key": [`pk_live_${random(24)}`],
  "stripe-webhook-secret": [`whsec_${random(16)}`],
  "url-password": [
    "http://localhost:3000?to=me@host.org",
    "amqp://guest:guest@broker",
    "https://me:$GIT_TOKEN@host.org",
    "https://me:****@host.org",
    "ssh://git@host.org:22/a@b",
    "redis://([^:]+):([^@]+)@host",
  ],
  "xai-key": [`xai-${random(40)}`],
};

test.each(Object.entries(NEAR_MISSES))("look-alikes of %s are not reported", async (_, texts) => {
  for (const text of texts) expect(await findSecrets(text), text).toEqual([]);
});

test("every extra pattern has samples that match and samples that do not", () => {
  const kinds = PATTERNS.map(([kind]) => kind);
  expect(kindsOf(matchPatterns(samples))).toEqual(new Set(kinds));
  expect(Object.keys(NEAR_MISSES)).toEqual(expect.arrayContaining(kinds));
});

test("every secretlint kind has a sample that secretlint itself matches", async () => {
  expect(kindsOf(await matchSecretlint(samples))).toEqual(new Set(Object.values(KINDS)));
});

test("a rule that an upgrade adds to the preset is noticed, since it needs a kind and a hint", () => {
  const names = rules.map((rule) => rule.meta.id.replace("@secretlint/secretlint-rule-", ""));
  expect(names.filter((name) => !(name in KINDS)).sort()).toEqual(["filter-comments", "gcp", "privatekey"]);
});

test("the prefilter loses nothing that the rules find in the whole text", async () => {
  for (let round = 0; round < 30; round++) {
    // Varied gaps put the edges of windows at many places within neighbouring credentials.
    const credentials = madeUpCredentials(`round ${round}`);
    const text = credentials
      .map(({ text }, index) => JSON.stringify([text, "é ".repeat((round * 23 + index * 7) % 700)]))
      .reverse()
      .join("");
    const whole = (await scan(unescapeJson(text))).map(({ kind, value }) => ({ kind, value, line: 0 }));
    expect(whole).toHaveLength(credentials.length);
    expect(await findSecrets(text)).toEqual(whole);
  }
});

test("the prefilter passes on little of an ordinary transcript", () => {
  const ordinary = `{"text":"See https://host.org/docs, the task-list and npm_config.","data":"${random(5000)}"}\n`;
  const windows = findWindows(`${ordinary.repeat(50)} ghp_${random(36)} ${ordinary.repeat(50)}`);
  expect(windows).toHaveLength(1);
  expect(windows.reduce((sum, { start, end }) => sum + end - start, 0)).toBeLessThan(2 * ordinary.length);
});
