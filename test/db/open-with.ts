// Opens an archive with the migrations in a folder, in a process of its own, and prints those it applied.
import { openArchive } from "../../src/db/open.ts";

const [path, migrationsFolder] = process.argv.slice(2);
try {
  const archive = await openArchive(path, {
    migrationsFolder,
    onMigrated: (names) => console.write(...names, ""),
  });
  archive.close();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
