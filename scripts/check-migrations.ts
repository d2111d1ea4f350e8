// Fails when drizzle/ declares something that migrations/ does not do yet.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import config from "../drizzle.config.ts";
import { ROOT } from "./compile.ts";

// drizzle-kit takes only a relative folder.
mkdirSync(join(ROOT, "dist"), { recursive: true });
const copy = mkdtempSync(join(ROOT, "dist", "migrations-"));
try {
  cpSync(join(ROOT, "migrations"), copy, { recursive: true });
  const flags = [`--dialect=${config.dialect}`, `--schema=${config.schema}`, `--out=${relative(ROOT, copy)}`];
  const { stdout, stderr } = spawnSync("drizzle-kit", ["generate", ...flags], {
    cwd: ROOT,
    encoding: "utf8",
  });
  // It exits with 0 after an error too, and when it would have to ask about a rename.
  if (!stdout.includes("No schema changes")) {
    console.error(`${stdout}${stderr}\nThe schema and the migrations differ. Run \`npm run generate\`.`);
    process.exitCode = 1;
  }
} finally {
  rmSync(copy, { recursive: true });
}
