import { type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { offsetsOf } from "../db/messages.ts";
import { readStoredBytes, type StoredBytes } from "../db/stored-bytes.ts";
import { keptTitles } from "../db/titles.ts";
import type { SecretFinding } from "../shapes.ts";
import { forEachLine } from "../sources/lines.ts";
import { findSecrets, mask, type Secret } from "./detect.ts";

export async function sessionsWithSecrets(db: Db, scope: SQL): Promise<number[]> {
  const holders = new Set((await secretsInTitles(db, scope)).map(({ sessionId }) => sessionId));
  for await (const { sessionId, bytes } of readStoredBytes(db, scope, (id) => holders.has(id))) {
    if ((await findSecrets(bytes.toString())).length > 0) holders.add(sessionId);
  }
  return [...holders];
}

/** One finding for each credential in each session, at the first message that holds it. Whole values never leave. */
export async function scanSecrets(
  db: Db,
  scope: SQL,
  onBytes?: (bytes: number) => void,
): Promise<SecretFinding[]> {
  const findings = new Map<string, SecretFinding>();
  const findingOf = (sessionId: number, secret: Secret): SecretFinding => {
    const key = `${sessionId} ${secret.value}`;
    const finding = findings.get(key) ?? {
      kind: secret.kind,
      masked: mask(secret),
      session_id: sessionId,
      message_seq: null,
      count: 0,
    };
    findings.set(key, finding);
    return finding;
  };
  for await (const stored of readStoredBytes(db, scope)) {
    const secrets = await findSecrets(stored.bytes.toString());
    const seqs = secrets.length > 0 ? seqOfEachLine(stored) : [];
    for (const secret of secrets) {
      const finding = findingOf(stored.sessionId, secret);
      finding.message_seq ??= seqs[secret.line] ?? null;
      finding.count++;
    }
    onBytes?.(stored.bytes.length);
  }
  // Most titles come from the session's own bytes, and are counted there.
  for (const { sessionId, secret } of await secretsInTitles(db, scope))
    findingOf(sessionId, secret).count ||= 1;
  return [...findings.values()].sort((a, b) => a.session_id - b.session_id);
}

async function secretsInTitles(db: Db, scope: SQL): Promise<{ sessionId: number; secret: Secret }[]> {
  const rows = await selectRows(
    db,
    { id: session.id, title: sql<string>`text` },
    sql`${keptTitles} join ${session} on ${session.id} = owner where ${scope}`,
  );
  const secrets = await findSecrets(rows.map((row) => JSON.stringify(row.title)).join("\n"));
  return secrets.map((secret) => ({ sessionId: rows[secret.line]?.id as number, secret }));
}

function seqOfEachLine({ block, bytes }: StoredBytes): (number | undefined)[] {
  if (block?.kind !== "transcript") return [];
  const seqAt = new Map(offsetsOf(block).map((start, at) => [start, block.firstSeq + at]));
  const seqs: (number | undefined)[] = [];
  forEachLine(bytes, (start) => seqs.push(seqAt.get(start)));
  return seqs;
}
