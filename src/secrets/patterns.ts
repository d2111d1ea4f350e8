import type { Match } from "./match.ts";

/**
 * What people paste and secretlint's preset misses. The value is the group `value`, or else the
 * whole match. The first entry wins a tie, so those that go by context alone come last.
 */
export const PATTERNS: [kind: string, pattern: RegExp][] = [
  // The preset's option for these also reports account, user and role ids, which grant nothing.
  ["aws-access-key-id", /(?<![A-Za-z0-9+/])A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9+])/dg],
  // The preset misses the prompt of `aws configure` and keys that end in "/" or "+".
  [
    "aws-secret-key",
    /secret[_ ]?access[_ ]?key(?: \[None\])?[\s:='>]{1,40}(?<value>[A-Z0-9+/]{40})(?![\w+/])/dgi,
  ],
  ["anthropic-key", /\bsk-ant-[a-z]{3,8}\d\d-[\w-]{80,400}/dg],
  ["openai-key", /\bsk-(?:proj|svcacct|admin)-[\w-]{40,400}/dg],
  ["openrouter-key", /\bsk-or-v1-[0-9a-f]{64}\b/dg],
  ["xai-key", /\bxai-[A-Za-z0-9]{80}\b/dg],
  ["google-api-key", /(?<![\w+/-])AIza[\w-]{35}(?![\w+/-])/dg],
  ["google-client-secret", /\bGOCSPX-[\w-]{28}(?![\w-])/dg],
  ["google-access-token", /\bya29\.[\w-][\w.-]{48,4000}[\w-]/dg],
  ["azure-storage-key", /\bAccountKey=(?<value>[A-Za-z0-9+/]{86}==)/dg],
  ["digitalocean-token", /\bdo[opr]_v1_[0-9a-f]{64}\b/dg],
  // The preset allows only one "-" in these.
  ["sendgrid-key", /\bSG\.[\w-]{22}\.[\w-]{43}(?![\w-])/dg],
  ["stripe-webhook-secret", /\bwhsec_[A-Za-z0-9]{32,64}(?![\w+/=])/dg],
  ["pypi-token", /\bpypi-AgE[\w-]{50,1000}/dg],
  ["discord-webhook", /\bdiscord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/(?<value>[\w-]{60,100})/dg],
  ["jwt", /(?<![\w-])eyJ[\w-]{8,500}\.eyJ[\w-]{8,16000}\.[\w-]{20,2000}/dg],
  ["npm-token", /_authToken ?= ?(?<value>[\w+/=-]{20,1000})/dg],
  ["bearer-token", /\bBearer (?=[\w+/.~-]{0,60}\d)(?<value>[\w+/.~-]{19,4000}[\w+/~-]={0,2})/dgi],
  ["basic-auth-password", /\bAuthorization[\s:=']{1,8}Basic (?<value>[A-Z0-9+/]{12,1000}={0,2})/dgi],
  // Any scheme and any characters, but not a port before a query, or a name repeated as password.
  ["url-password", /:\/\/([^\s/:@]{0,100}):(?!\1@|\d{1,5}[?#,;])(?<value>[^\s/@]{4,200})@[\w[]/dg],
];

export function matchPatterns(text: string): Match[] {
  return PATTERNS.flatMap(([kind, pattern]) =>
    Array.from(text.matchAll(pattern), (match) => ({
      kind,
      value: match.groups?.value ?? match[0],
      start: match.indices?.groups?.value?.[0] ?? match.index,
    })),
  );
}
