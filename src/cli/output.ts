import { writeSync } from "node:fs";
import { isatty } from "node:tty";

const DEFAULT_WIDTH = 80;
const pause = new Int32Array(new SharedArrayBuffer(4));

export const isClosedPipe = (error: unknown) =>
  ["EPIPE", "ECONNRESET"].includes((error as NodeJS.ErrnoException)?.code ?? "");

class Channel {
  readonly isTerminal: boolean;
  readonly #descriptor: 1 | 2;

  constructor(descriptor: 1 | 2) {
    this.#descriptor = descriptor;
    this.isTerminal = isatty(descriptor);
  }

  get width(): number {
    return (this.isTerminal && this.#stream.columns) || DEFAULT_WIDTH;
  }

  get #stream() {
    return this.#descriptor === 1 ? process.stdout : process.stderr;
  }

  /** Done when it returns. A pipe is written directly: the stream takes 6 ms to set up, and can lose its end at exit. */
  write(data: string | Buffer): undefined {
    if (this.isTerminal && process.platform === "win32") return void this.#stream.write(data);
    const bytes = typeof data === "string" ? Buffer.from(data) : data;
    for (let written = 0; written < bytes.length; ) {
      try {
        written += writeSync(this.#descriptor, bytes, written);
      } catch (error) {
        // Nobody is left to read a note, which is no reason to stop the work.
        if (this.#descriptor === 2 && isClosedPipe(error)) return;
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
        Atomics.wait(pause, 0, 0, 1);
      }
    }
  }
}

export const stdout = new Channel(1);
export const stderr = new Channel(2);
