import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { DecantError, messageOf } from "../errors.ts";
import type { Handler } from "./app.ts";

const CLOSE_WAIT_MS = 500;

export interface Listening {
  origin: string;
  close(): Promise<void>;
}

/** `hostname` is a loopback name or address, as it stands in a URL. */
export async function listen(handler: Handler, hostname: string, port: number): Promise<Listening> {
  const server = createServer(
    getRequestListener((request, { outgoing }) => handler(request, () => outgoing.destroy())),
  );
  // A resolver could send the name anywhere.
  const address = hostname === "localhost" ? "127.0.0.1" : hostname;
  try {
    await once(server.listen(port, address.replace(/[[\]]/g, "")), "listening");
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const cause = isTaken
      ? "the port is in use; choose another with --port, or --port 0 for a free one"
      : messageOf(error);
    throw new DecantError("io_error", `cannot listen on ${address}:${port}: ${cause}`);
  }
  return {
    origin: `http://${address}:${(server.address() as AddressInfo).port}`,
    async close() {
      await Promise.race([new Promise((resolve) => server.close(resolve)), sleep(CLOSE_WAIT_MS)]);
      server.closeAllConnections();
    },
  };
}
