import { createHash } from "node:crypto";

export interface Credential {
  kind: string;
  value: string;
  /** What a person would paste. */
  text: string;
}

const DIGITS = "0123456789";
const HEX = `${DIGITS}abcdef`;
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LETTERS = UPPER + UPPER.toLowerCase();
const ALNUM = LETTERS + DIGITS;
const BASE64 = `${ALNUM}+/`;
const BASE64_URL = `${ALNUM}-_`;

/** Random-looking characters that depend only on the seed, so a failure can be repeated. */
export function generator(seed: string): (length: number, alphabet?: string) => string {
  let calls = 0;
  return (length, alphabet = ALNUM) => {
    const bytes = createHash("shake256", { outputLength: length }).update(`${seed} ${calls++}`).digest();
    return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
  };
}

export function pem(label: string, body: string): string {
  return [`-----BEGIN ${label}-----`, ...(body.match(/.{1,64}/g) ?? []), `-----END ${label}-----`].join("\n");
}

/** At least one credential of every kind, each with its own value. Another seed gives other values. */
export function madeUpCredentials(seed = "decant"): Credential[] {
  const random = generator(seed);
  const encode = (value: object, as: "base64" | "base64url") =>
    Buffer.from(JSON.stringify(value)).toString(as);
  const jwt = () =>
    `${encode({ alg: "HS256" }, "base64url")}.${encode({ sub: random(900) }, "base64url")}.${random(43, BASE64_URL)}`;
  const one = (kind: string, value: string, before = "", after = "") => ({
    kind,
    value,
    text: before + value + after,
  });
  const each = (kind: string, prefixes: string, body: () => string) =>
    prefixes.split(" ").map((prefix) => one(kind, prefix + body()));

  return [
    one(
      "1password-token",
      `ops_${encode({ secretKey: random(120) }, "base64")}`,
      "OP_SERVICE_ACCOUNT_TOKEN=",
    ),
    one("anthropic-key", `sk-ant-api03-${random(93, BASE64_URL)}AA`, "export ANTHROPIC_API_KEY="),
    ...each("anthropic-key", "sk-ant-oat01- sk-ant-admin01-", () => random(95, BASE64_URL)),
    ...each("aws-access-key-id", "AKIA ASIA", () => random(16, `${UPPER}234567`)),
    one("aws-secret-key", `${random(19)}/${random(20)}`, "aws_secret_access_key = "),
    one("aws-secret-key", `${random(39)}+`, '{"SecretAccessKey": "', '"}'),
    one("aws-secret-key", random(40, BASE64), "AWS Secret Access Key [None]: "),
    one("azure-storage-key", `${random(86, BASE64)}==`, "AccountName=shop;AccountKey=", ";"),
    one("basic-auth-password", btoa(`deploy:${random(15)}`), "Authorization: Basic "),
    one("bearer-token", `7${random(39)}`, 'curl -H "Authorization: Bearer ', '"'),
    ...each("cloudflare-token", "cfk_ cfut_ cfat_", () => random(40) + random(8, HEX)),
    one("database-password", random(16), "DATABASE_URL=postgres://app:", "@db.internal:5432/shop"),
    one("database-password", `${random(6)}&${random(6)}`, "jdbc:mysql://app:", "@db.internal/shop"),
    one("database-password", random(14), "mongodb+srv://app:", "@cluster.internal/shop?w=1"),
    one("databricks-token", `dapi${random(32, HEX)}`),
    ...each("digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", () => random(64, HEX)),
    one("discord-webhook", random(68, BASE64_URL), `https://discord.com/api/webhooks/${random(18, DIGITS)}/`),
    one("docker-token", `dckr_pat_${random(27, BASE64_URL)}`, "docker login -u me -p "),
    one("figma-token", `figd_${random(40, BASE64_URL)}`),
    ...each("github-token", "ghp_ gho_ ghu_ ghs_ ghr_", () => random(36)),
    one("github-token", `github_pat_${random(22)}_${random(59)}`, "GH_TOKEN="),
    one("github-token", `ghs_${random(7, DIGITS)}_${jwt()}`),
    one("gitlab-token", `glpat-${random(20, BASE64_URL)}`),
    one("google-access-token", `ya29.${random(160, BASE64_URL)}`),
    one("google-api-key", `AIza${random(35, BASE64_URL)}`, "/maps/api/js?key=", "&v=3"),
    one("google-client-secret", `GOCSPX-${random(28, BASE64_URL)}`),
    one("grafana-token", `glc_${random(80, BASE64)}==`),
    one("grafana-token", `glsa_${random(32)}_${random(8, HEX)}`),
    one("groq-key", `gsk_${random(52)}`),
    one("huggingface-token", `hf_${random(34, LETTERS)}`),
    one("jwt", jwt(), "Cookie: session=", "; theme=dark"),
    one("linear-key", `lin_api_${random(40)}`),
    one("notion-token", `ntn_${random(11, DIGITS)}${random(35)}`),
    one("npm-token", `npm_${random(36)}`),
    one("npm-token", random(36, HEX), "//registry.internal/:_authToken="),
    one("openai-key", `sk-${random(20)}T3BlbkFJ${random(20)}`, "OPENAI_API_KEY="),
    one("openai-key", `sk-proj-${random(74, BASE64_URL)}T3BlbkFJ${random(73, BASE64_URL)}A`),
    ...each("openai-key", "sk-proj- sk-svcacct- sk-admin-", () => random(48)),
    one("openrouter-key", `sk-or-v1-${random(64, HEX)}`),
    one("private-key", pem("RSA PRIVATE KEY", `MII${random(1585, BASE64)}`)),
    one("private-key", pem("EC PRIVATE KEY", `MHc${random(159, BASE64)}==`)),
    one("private-key", pem("OPENSSH PRIVATE KEY", btoa("openssh-key-v1\0") + random(380, BASE64))),
    one("pypi-token", `pypi-AgE${random(150, BASE64_URL)}`),
    one("sendgrid-key", `SG.${random(22)}.${random(43)}`),
    one("sendgrid-key", `SG.${random(10)}-${random(11)}.${random(43, BASE64_URL)}`),
    ...each("shopify-token", "shppa_ shpca_ shpat_ shpss_", () => random(32, HEX)),
    ...each(
      "slack-token",
      "xoxb- xoxp- xoxa- xoxo- xoxr- xapp-1-",
      () => `${random(12, DIGITS)}-${random(24)}`,
    ),
    one(
      "slack-webhook",
      `https://hooks.slack.com/services/T${random(8, UPPER)}/B${random(8, UPPER)}/${random(24)}`,
    ),
    ...each("stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_", () => random(48)),
    one("stripe-webhook-secret", `whsec_${random(32)}`),
    one("tailscale-key", `tskey-auth-${random(12)}-${random(32)}`, "tailscale up --authkey="),
    one("url-password", random(12), "git clone https://deploy:", "@git.shop.test/shop.git"),
    one("url-password", `${random(5)}!${random(5)}`, "redis://:", "@cache.internal:6379"),
    ...each("vault-token", "hvs. hvr.", () => random(95, BASE64_URL)),
    one("vault-token", `hvb.${random(150, BASE64_URL)}`),
    ...each("vercel-token", "vcp_ vci_ vca_ vcr_ vck_", () => random(56)),
    one("xai-key", `xai-${random(80)}`),
  ];
}
