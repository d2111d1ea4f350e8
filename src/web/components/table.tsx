import type { ReactNode } from "react";
import { useShowMore } from "./show-more.tsx";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `main` takes the spare width, and `action` hides its title. */
  kind?: "main" | "number" | "action";
  /** Left out on a phone. */
  isOptional?: boolean;
}

interface Props<Row> {
  rows: Row[];
  columns: Column<Row>[];
  keyOf: (row: Row) => string | number;
  atFirst?: number;
}

const classOf = <Row,>({ kind, isOptional }: Column<Row>) => `${kind ?? ""} ${isOptional ? "optional" : ""}`;

export function Table<Row>({ rows, columns, keyOf, atFirst = 8 }: Props<Row>) {
  const { shown, more } = useShowMore(rows, atFirst);
  if (rows.length === 0) return <p className="muted">None.</p>;
  return (
    <>
      <table className="table">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} className={classOf(column)}>
                <span className={column.kind === "action" ? "unseen" : undefined}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map((column) => (
                <td key={column.title} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}

/** A name over a bar that shows its part of the largest value. */
export function Share({ value, most, children }: { value: number; most: number; children: ReactNode }) {
  return (
    <>
      <div className="clip">{children}</div>
      <div className="share">
        <div style={{ width: `${(100 * value) / (most || 1)}%` }} />
      </div>
    </>
  );
}
