import { statSync } from "node:fs";
import { type Archive, pragma } from "../db/connection.ts";
import { readMeta } from "../db/meta.ts";

export class ArchiveReplaced extends Error {}

const inodeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.ino;

/** Notices what other connections and programs do to an open archive. */
export class ArchiveMonitor {
  readonly #archive: Archive;
  readonly #inode: number | undefined;
  #dataVersion: unknown;

  constructor(archive: Archive) {
    [this.#archive, this.#inode] = [archive, inodeOf(archive.path)];
  }

  /** `hasChanged` is since the last look. */
  async look(): Promise<{ hasChanged: boolean; awaitsErasure: boolean }> {
    const { path } = this.#archive;
    // The open file would live on without a name: still served, and written to in vain.
    if (inodeOf(path) !== this.#inode)
      throw new ArchiveReplaced(
        `the archive ${path} was moved, removed or replaced; start this command again`,
      );
    return this.#archive.read(async (db) => {
      const before = this.#dataVersion;
      this.#dataVersion = await pragma(db, "data_version");
      const awaitsErasure = (await readMeta(db, "erasure_pending")) !== undefined;
      return { hasChanged: this.#dataVersion !== before, awaitsErasure };
    });
  }
}
