import type { Command } from "../command.ts";

export const stateExport: Command = {
  summary: "Not built yet",
  examples: [],
  run: () => Promise.reject(new Error("not built yet")),
};

export const stateImport: Command = {
  summary: "Not built yet",
  examples: [],
  run: () => Promise.reject(new Error("not built yet")),
};
