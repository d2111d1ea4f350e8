import { formatBytes } from "../../src/format.ts";
import type { Measure } from "./measure.ts";
import type { ProgramName } from "./programs.ts";

export type Results = Partial<Record<ProgramName, Measure>>;

const PEERS = ["upstream", "deja", "ccusage"] as const;

const formatTime = (ms: number) =>
  ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;

const printCells = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

/** Markdown, a row at a time, since a run takes minutes. */
export function printHeading(title: string): void {
  const columns = ["", "Decant", "Peak memory", "Under Deno", "Upstream", "deja-vu", "ccusage"];
  console.log(`\n## ${title}\n`);
  printCells(columns);
  printCells(columns.map((_, at) => (at === 0 ? "---" : "--:")));
}

/** A peer's cell also says how many times longer than Decant it took. */
export function printRow(label: string, results: Results): void {
  const { decant, deno } = results;
  const peers = PEERS.map((name) => {
    const peer = results[name]?.milliseconds;
    return peer && decant ? `${formatTime(peer)} (${(peer / decant.milliseconds).toFixed(1)}×)` : "";
  });
  const ours = [
    decant && formatTime(decant.milliseconds),
    decant?.peakBytes && formatBytes(decant.peakBytes),
    deno && formatTime(deno.milliseconds),
  ];
  printCells([label, ...ours.map((cell) => cell || ""), ...peers]);
}

export function printSizes(label: string, sizes: Partial<Record<ProgramName, number>>, whole?: number): void {
  const cell = (name: ProgramName) => {
    const size = sizes[name];
    return size ? formatBytes(size) + (whole ? ` (${((100 * size) / whole).toFixed(1)}%)` : "") : "";
  };
  printCells([label, cell("decant"), "", cell("deno"), ...PEERS.map(cell)]);
}
