import { eq } from "drizzle-orm";
import { meta } from "../../drizzle/schema.ts";
import type { Db } from "./connection.ts";
import { columnsOf } from "./text-as-bytes.ts";

export type MetaName = "schema_seal" | "price_version" | "erasure_pending" | "rules_rest";

export async function readMeta(db: Db, name: MetaName): Promise<string | undefined> {
  const [row] = await db.select(columnsOf(meta)).from(meta).where(eq(meta.name, name));
  return row?.value;
}

export async function writeMeta(db: Db, name: MetaName, value: string): Promise<void> {
  await db.insert(meta).values({ name, value }).onConflictDoUpdate({ target: meta.name, set: { value } });
}
