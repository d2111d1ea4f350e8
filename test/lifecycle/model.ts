// What an archive should hold after each step, in terms of words. It shares no code with Decant.
const wordsOf = (file) => file.exchanges.map(({ word }) => word);

export class Model {
  /** By source id: the file, and the keys of the words that the session holds. */
  stored = new Map();
  /** By source id: the words it had, those that were stored, the session it went with, and whether it is lifted. */
  graves = new Map();
  #archived = new Set();
  #seen = new Set();

  isDeleted(id) {
    return this.graves.get(id)?.isLifted === false;
  }

  deletedForebear(file) {
    return [file.parent, file.root].find((id) => this.isDeleted(id));
  }

  parentOf(id) {
    const { parent, root } = this.stored.get(id).file;
    return [parent, root].find((one) => this.stored.has(one));
  }

  isHidden(id) {
    return id !== undefined && (this.#archived.has(id) || this.isHidden(this.parentOf(id)));
  }

  subtree(id) {
    const children = [...this.stored.keys()].filter((one) => this.parentOf(one) === id);
    return [id, ...children.flatMap((child) => this.subtree(child))];
  }

  holders(word) {
    return [...this.stored].filter(([, { keys }]) => keys.has(word)).map(([id]) => id);
  }

  archive(id) {
    this.#archived.add(id);
  }

  unarchive(id) {
    this.#archived.delete(id);
  }

  delete(id, wentWith) {
    for (const child of this.subtree(id).filter((one) => this.parentOf(one) === id)) this.delete(child, id);
    const { file, keys } = this.stored.get(id);
    this.stored.delete(id);
    this.#bury(file, [...keys.keys()], wentWith);
    this.graves.get(id).stored = [...keys.keys()];
  }

  /** Returns all that it lifts. */
  lift(id) {
    this.graves.get(id).isLifted = true;
    const followers = [...this.graves].filter(([, grave]) => !grave.isLifted && grave.wentWith === id);
    return [id, ...followers.flatMap(([follower]) => this.lift(follower))];
  }

  /**
   * For each file that is let in, the words that its session must hold and those that it may.
   * The two differ only for a deleted word that something else keeps in the archive or brings back.
   */
  sync(files) {
    const gone = new Set([...this.#deletedWords([])].filter((word) => this.holders(word).length === 0));
    const gained = (file) => wordsOf(file).filter((word) => !gone.has(word));
    const deletedBefore = this.#deletedWords(files.filter(({ id }) => this.isDeleted(id)).flatMap(gained));
    this.#passOnDeletions(files, gained);
    const deleted = this.#deletedWords([]);
    const admitted = files.filter(({ id }) => !this.isDeleted(id));
    const held = [...this.stored.values()].flatMap(({ keys }) => [...keys]);
    const isRestored = (file, word) => this.graves.get(file.id)?.words.has(word);
    const elsewhere = new Set([
      ...held.map(([word]) => word),
      ...admitted.flatMap((file) => wordsOf(file).filter((word) => isRestored(file, word))),
    ]);
    const bounds = admitted.map((file) => {
      const before = [...(this.stored.get(file.id)?.keys.keys() ?? [])];
      const neverLeft = (key) => !this.#seen.has(file) && held.some(([, one]) => one === key);
      const must = file.exchanges.filter(
        ({ word, key }) =>
          !deleted.has(word) || this.graves.get(file.id)?.stored?.includes(word) || neverLeft(key),
      );
      const may = wordsOf(file).filter((word) => !deletedBefore.has(word) || elsewhere.has(word));
      return { file, must: [...before, ...must.map(({ word }) => word)], may: [...before, ...may] };
    });
    for (const file of files) this.#seen.add(file);
    return bounds;
  }

  store(file, words) {
    if (words.length === 0) return;
    const keys = this.stored.get(file.id)?.keys ?? new Map();
    for (const { word, key } of file.exchanges) if (words.includes(word)) keys.set(word, key);
    this.stored.set(file.id, { file, keys });
  }

  #passOnDeletions(files, gained) {
    for (let count = -1; count !== this.#countDeleted(); ) {
      count = this.#countDeleted();
      for (const file of new Set([...files, ...[...this.stored.values()].map((one) => one.file)])) {
        const forebear = this.deletedForebear(file);
        if (forebear && this.stored.has(file.id)) this.delete(file.id, forebear);
        if (files.includes(file) && (forebear || this.isDeleted(file.id)))
          this.#bury(file, gained(file), forebear);
      }
    }
  }

  #countDeleted() {
    return [...this.graves.keys()].filter((id) => this.isDeleted(id)).length;
  }

  #deletedWords(more) {
    const standing = [...this.graves.values()].filter(({ isLifted }) => !isLifted);
    return new Set([...more, ...standing.flatMap(({ words }) => [...words])]);
  }

  #bury(file, words, wentWith) {
    const before = this.graves.get(file.id);
    this.#archived.delete(file.id);
    this.graves.set(file.id, {
      ...before,
      file,
      words: new Set([...(before?.words ?? []), ...words]),
      wentWith: this.isDeleted(file.id) ? before.wentWith : wentWith,
      isLifted: false,
    });
  }
}
