import type { SQL } from "drizzle-orm";
import type { Db } from "../db/connection.ts";
import { offsetsOf } from "../db/messages.ts";
import { readStoredBytes, type StoredBytes } from "../db/stored-bytes.ts";
import type { SecretFinding } from "../shapes.ts";
import { forEachLine } from "../sources/lines.ts";
import { findSecrets, mask } from "./detect.ts";

export async function sessionsWithSecrets(db: Db, scope: SQL): Promise<number[]> {
  const holders = new Set<number>();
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
  for await (const stored of readStoredBytes(db, scope)) {
    const secrets = await findSecrets(stored.bytes.toString());
    const seqs = secrets.length > 0 ? seqOfEachLine(stored) : [];
    for (const secret of secrets) {
      const key = `${stored.sessionId} ${secret.value}`;
      const finding = findings.get(key) ?? {
        kind: secret.kind,
        masked: mask(secret),
        session_id: stored.sessionId,
        message_seq: null,
        count: 0,
      };
      finding.message_seq ??= seqs[secret.line] ?? null;
      finding.count++;
      findings.set(key, finding);
    }
    onBytes?.(stored.bytes.length);
  }
  return [...findings.values()].sort((a, b) => a.session_id - b.session_id);
}

function seqOfEachLine({ block, bytes }: StoredBytes): (number | undefined)[] {
  if (block?.kind !== "transcript") return [];
  const seqAt = new Map(offsetsOf(block).map((start, at) => [start, block.firstSeq + at]));
  const seqs: (number | undefined)[] = [];
  forEachLine(bytes, (start) => seqs.push(seqAt.get(start)));
  return seqs;
}
