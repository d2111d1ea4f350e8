import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { matchEach } from "../lifecycle/filters.ts";
import { scanSecrets } from "../secrets/in-archive.ts";
import type { Filters, SecretFinding } from "../shapes.ts";

/** Archived sessions are scanned too: hiding a key does not make it safe. */
export async function findSecretsInArchive(
  db: Db,
  filters: Filters = {},
  onProgress?: (bytesDone: number, bytesTotal: number) => void,
): Promise<SecretFinding[]> {
  const scope = await matchEach(db, { ...filters, has_secret: false, include_archived: true });
  const [total = 0] = await selectValues(
    db,
    sql<number>`total(${session.sizeBytes})`,
    sql`${session} where ${scope}`,
  );
  let done = 0;
  return scanSecrets(db, scope, (bytes) => {
    done += bytes;
    onProgress?.(done, total);
  });
}
