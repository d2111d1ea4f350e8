// The native library aborts the process on text that is not UTF-8, which one damaged byte can cause.
// So stored text crosses as bytes, and is decoded here.
import { type Column, getTableColumns, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";

export const decodeText = (bytes: unknown): string => Buffer.from(bytes as ArrayBuffer).toString();

/** A table's columns, for `db.select(columnsOf(table))`. */
export function columnsOf<Table extends SQLiteTable>(table: Table): Table["_"]["columns"] {
  const columns = Object.entries<Column>(getTableColumns(table)).map(([name, column]) => [
    name,
    column.getSQLType() === "text"
      ? sql`cast(${column} as blob)`.mapWith((bytes) => column.mapFromDriverValue(decodeText(bytes)))
      : column,
  ]);
  return Object.fromEntries(columns);
}
