// The client prepares each statement afresh and builds each cell slowly, so lists cross as one JSON value.
import { type Column, getTableColumns, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "./connection.ts";
import { decodeText } from "./text-as-bytes.ts";

export const valuesOf = (values: Iterable<string | number>): SQL =>
  sql`(select value from json_each(${JSON.stringify([...values])}))`;

export const among = (column: SQLWrapper, values: Iterable<string | number>): SQL =>
  sql`${column} in ${valuesOf(values)}`;

/** Rows given as tuples, as a query with the columns `c0`, `c1` and so on. */
export function tuples(rows: unknown[][]): SQL {
  const columns = Array.from({ length: rows[0]?.length ?? 1 }, (_, at) => `tuple ->> '$[${at}]' as c${at}`);
  // The offset keeps SQLite from merging the two queries, and so from parsing each row once for each column.
  const parsed = sql`select jsonb(value) as tuple from json_each(${JSON.stringify(rows)}) limit -1 offset 0`;
  return sql`select ${sql.raw(columns.join(", "))} from (${parsed}) where true`;
}

/** Sets `columns` in many rows. Each tuple holds a value of `key`, then one for each column. */
export async function updateRows(
  db: Db,
  key: SQLiteColumn,
  columns: Column[],
  rows: unknown[][],
): Promise<void> {
  if (rows.length === 0) return;
  const assignments = columns.map(({ name }, at) => `"${name}" = c${at + 1}`).join(", ");
  await db.run(sql`with changes as materialized (${tuples(rows)})
    update ${key.table} set ${sql.raw(assignments)} from changes where ${key} = c0`);
}

/** Inserts rows that all have the fields of the first. `onConflict` is the text after `on conflict`. */
export async function insertRows<Table extends SQLiteTable>(
  db: Db,
  table: Table,
  rows: Table["$inferInsert"][],
  onConflict?: string,
): Promise<void> {
  if (!rows[0]) return;
  const columns: Record<string, Column> = getTableColumns(table);
  const fields = Object.keys(rows[0]);
  const names = fields.map((field) => `"${columns[field]?.name}"`).join(", ");
  const values = tuples(rows.map((row) => fields.map((field) => (row as Record<string, unknown>)[field])));
  const clause = onConflict ? `on conflict ${onConflict}` : "";
  await db.run(sql`insert into ${table} (${sql.raw(names)}) ${values} ${sql.raw(clause)}`);
}

/** The `onConflict` of an insert that overwrites the named columns. */
export const overwrite = (...columns: Column[]) =>
  `do update set ${columns.map(({ name }) => `"${name}" = excluded."${name}"`).join(", ")}`;

type Field = Column | SQL;
type ValueOf<F extends Field> = F extends Column
  ? F["_"]["data"] | (F["_"]["notNull"] extends true ? never : null)
  : F extends SQL<infer Value>
    ? Value
    : never;
export type RowOf<Fields extends Record<string, Field>> = { [Name in keyof Fields]: ValueOf<Fields[Name]> };

/** `select fields from ...rest`, for results of more than a few rows. */
export async function selectRows<Fields extends Record<string, Field>>(
  db: Db,
  fields: Fields,
  from: SQL,
): Promise<RowOf<Fields>[]> {
  const entries = Object.entries(fields);
  const selected = sql.join(
    entries.map(([, field], at) => sql`${field} as ${sql.raw(`c${at}`)}`),
    sql.raw(", "),
  );
  const packed = sql.raw(entries.map((_, at) => `c${at}`).join(", "));
  const rows = await selectJson<unknown[][]>(
    db,
    sql`select cast(json_group_array(json_array(${packed})) as blob) from (select ${selected} from ${from})`,
  );
  const flags = entries.map(([, field]) => "dataType" in field && field.dataType === "boolean");
  return rows.map((values) => {
    const row: Record<string, unknown> = {};
    entries.forEach(([name], at) => {
      row[name] = flags[at] && values[at] !== null ? values[at] === 1 : values[at];
    });
    return row as RowOf<Fields>;
  });
}

/** `select field from ...rest`, as a list of values. */
export function selectValues<F extends Field>(db: Db, field: F, from: SQL): Promise<ValueOf<F>[]> {
  return selectJson(
    db,
    sql`select cast(json_group_array(c) as blob) from (select ${field} as c from ${from})`,
  );
}

async function selectJson<T>(db: Db, query: SQL): Promise<T> {
  const { rows } = await db.run(query);
  return JSON.parse(decodeText(rows[0]?.[0]));
}
