import { type Task, Thread } from "./thread.ts";

/** Threads that take one task each at a time, so that a quick task does not queue behind a slow one while another is free. */
export class Pool {
  readonly #free: Thread[];
  readonly #waiting: ((thread: Thread) => void)[] = [];

  constructor(archivePath: string, size: number) {
    this.#free = Array.from({ length: size }, () => new Thread(archivePath));
  }

  /** A task whose client has left by the time a thread is free is dropped. */
  run(task: Task, signal: AbortSignal): Promise<unknown> {
    return this.#borrow("push", (thread) =>
      signal.aborted ? Promise.reject(signal.reason) : thread.run(task),
    );
  }

  /** Keeps the next free thread idle during `work`. */
  hold<T>(work: () => Promise<T>): Promise<T> {
    return this.#borrow("unshift", work);
  }

  async #borrow<T>(join: "push" | "unshift", work: (thread: Thread) => Promise<T>): Promise<T> {
    const thread = this.#free.pop() ?? (await new Promise<Thread>((resolve) => this.#waiting[join](resolve)));
    try {
      return await work(thread);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(thread);
      else this.#free.push(thread);
    }
  }
}
