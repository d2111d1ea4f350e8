import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type {
  SecretLintRuleContext,
  SecretLintRuleReportDescriptor,
  SecretLintSourceCode,
} from "@secretlint/types";
import { isPassword, type Match } from "./match.ts";

const RULE_PREFIX = "@secretlint/secretlint-rule-";

/** Kinds by rule name, or by message id where one rule finds different things. */
export const KINDS: Record<string, string> = {
  "1password": "1password-token",
  anthropic: "anthropic-key",
  aws: "aws-secret-key",
  basicauth: "url-password",
  cloudflare: "cloudflare-token",
  "database-connection-string": "database-password",
  databricks: "databricks-token",
  docker: "docker-token",
  figma: "figma-token",
  github: "github-token",
  gitlab: "gitlab-token",
  grafana: "grafana-token",
  groq: "groq-key",
  "hashicorp-vault": "vault-token",
  huggingface: "huggingface-token",
  linear: "linear-key",
  notion: "notion-token",
  npm: "npm-token",
  openai: "openai-key",
  sendgrid: "sendgrid-key",
  shopify: "shopify-token",
  slack: "slack-token",
  IncomingWebhook: "slack-webhook",
  stripe: "stripe-key",
  tailscale: "tailscale-key",
  vercel: "vercel-token",
};

// Left out: `filter-comments`, which would let a transcript hide its own credentials, and
// `privatekey` and `gcp`, which need an intact file. private-key.ts finds those keys.
const SCANNERS = rules.flatMap((rule) => {
  const kind = KINDS[rule.meta.id.slice(RULE_PREFIX.length)];
  return kind ? [{ rule, kind }] : [];
});

/**
 * Calls the rules directly. `@secretlint/core` compares every finding with every other, and its
 * profiler keeps a record of each call.
 */
export async function matchSecretlint(text: string): Promise<Match[]> {
  const matches: Match[] = [];
  // Scanners read only these fields. The name keeps those meant for special files off.
  const source = { content: text, filePath: "transcript.txt", ext: ".txt" } as SecretLintSourceCode;
  for (const { rule, kind } of SCANNERS) {
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      createTranslator: () => (id, data) => ({ message: "", messageId: String(id), data }),
      report: (report) => matches.push(toMatch(text, kind, report)),
      ignore: () => {},
    };
    await rule.create(context, {}).file?.(source);
  }
  return matches;
}

function toMatch(text: string, ruleKind: string, { message, range }: SecretLintRuleReportDescriptor): Match {
  const kind = KINDS[message.messageId] ?? ruleKind;
  // The AWS rule's range starts at the variable's name, so take the value from the message.
  const found = String(Object.values(message.data)[0]);
  const start = text.indexOf(found, range[0]);
  if (!isPassword(kind)) return { kind, value: found, start };

  // These rules report a whole URL with whatever punctuation follows it, which varies by mention.
  const from = found.indexOf(":", found.indexOf("://") + 3) + 1;
  return { kind, value: found.slice(from, found.indexOf("@", from)), start: start + from };
}
