import { sql } from "drizzle-orm";
import { request, session } from "../../drizzle/schema.ts";
import { costOf } from "../sources/prices.ts";
import { PRICE_VERSION } from "../version.ts";
import { selectRows, selectValues, updateRows } from "./bulk.ts";
import type { Db } from "./connection.ts";
import { writeMeta } from "./meta.ts";
import { sumUsage } from "./usage.ts";

const PAGE = 20_000;

/** Prices every stored request with this release's data. */
export async function reprice(db: Db): Promise<void> {
  const { id, model, at, input, output, cacheRead, cacheWrite, cacheWrite1h, isFast } = request;
  const fields = { id, model, at, input, output, cacheRead, cacheWrite, cacheWrite1h, isFast };
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page = sql`${request} where ${id} > ${after} order by ${id} limit ${PAGE}`;
    const rows = await selectRows(db, fields, page);
    const costs = rows.map((row) => [
      row.id,
      costOf({ ...row, model: row.model ?? undefined }, row.at ?? undefined),
    ]);
    await updateRows(db, id, [request.cost], costs);
    after = rows.at(-1)?.id as number | undefined;
  }
  await sumUsage(db, await selectValues(db, session.id, sql`${session}`));
  await writeMeta(db, "price_version", PRICE_VERSION);
}
