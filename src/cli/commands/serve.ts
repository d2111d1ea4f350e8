import type { Command } from "../command.ts";

export const serveCommand: Command = {
  summary: "Not built yet",
  examples: [],
  run: () => Promise.reject(new Error("not built yet")),
};
