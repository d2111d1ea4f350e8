import { type Task, Thread } from "./thread.ts";

/** Threads that take one task each at a time, so that a quick task does not queue behind a slow one while another is free. */
export class Pool {
  readonly #threads: Thread[];
  readonly #free: Thread[];
  readonly #waiting: ((thread: Thread) => void)[] = [];

  constructor(archivePath: string, size: number) {
    this.#threads = Array.from({ length: size }, () => new Thread(archivePath));
    this.#free = [...this.#threads];
  }

  /** A task whose client has left by the time a thread is free is dropped. */
  async run(task: Task, signal: AbortSignal): Promise<unknown> {
    const thread = this.#free.pop() ?? (await new Promise<Thread>((resolve) => this.#waiting.push(resolve)));
    try {
      signal.throwIfAborted();
      return await thread.run(task);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(thread);
      else this.#free.push(thread);
    }
  }

  /** Waits for the tasks that are running now. */
  async settled(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.settled()));
  }
}
