import { randomBytes } from "node:crypto";
import { invalid, messageOf } from "../../errors.ts";
import { isLoopback } from "../../server/loopback.ts";
import { chooseOpener, openPrivately } from "../../server/opener.ts";
import { Service } from "../../server/service.ts";
import type { App } from "../app.ts";
import type { Command } from "../command.ts";
import { stdout } from "../output.ts";
import { rootsOf } from "../syncing.ts";
import { eventPrinter, runUntilStopped, WATCH_OPTIONS, watchOptionsOf } from "../watching.ts";

const DEFAULT_PORT = 3000;
const MAX_PORT = 65_535;

export const serveCommand: Command = {
  summary: "Serve the web UI and the HTTP API on this machine, and watch for changes",
  options: [
    ["--port <port>", `The port; 0 for any free one (default ${DEFAULT_PORT})`],
    ["--host <address>", "A loopback address (default 127.0.0.1)"],
    ["--no-open", "Do not open a browser (DECANT_NO_OPEN)"],
    ["--no-token", "Let every account on this machine use the API"],
    ...WATCH_OPTIONS,
  ],
  examples: ["decant serve", "decant serve --port 0 --no-open", "decant serve --no-sync"],

  async run(app) {
    const port = portOf(app);
    const [hostname, token, watching, roots] = [
      hostnameOf(app, port),
      tokenOf(app),
      watchOptionsOf(app),
      rootsOf(app),
    ];
    const service = new Service(await app.open(), roots);
    // Loaded only now, since help and completion load every command.
    const [{ createHandler }, { listen }] = await Promise.all([
      import("../../server/app.ts"),
      import("../../server/listen.ts"),
    ]);
    const handler = createHandler(service, {
      token,
      onFailure: ({ message }) => app.warn(`error: ${message}`),
    });
    const server = await listen(handler, hostname, port);
    const url = `${server.origin}/${token === null ? "" : `?${new URLSearchParams({ token })}`}`;
    const print = eventPrinter(app);
    const forgetPage = openBrowser(app, url);
    try {
      return await runUntilStopped(service, {
        watching: app.maySync ? watching : undefined,
        // After an upgrade it stays, so that the UI and scripts are told why their requests fail.
        endsOn: (code) => code === "archive_replaced",
        print(event) {
          if (event.type !== "ready") return print(event);
          announce(app, url, token);
          print({ ...event, url });
        },
      });
    } finally {
      forgetPage?.();
      await server.close();
    }
  },
};

function portOf(app: App): number {
  const port = app.integer("port", DEFAULT_PORT);
  if (port > MAX_PORT) throw invalid(`--port must be at most ${MAX_PORT}`);
  return port;
}

function hostnameOf(app: App, port: number): string {
  const typed = app.value("host") ?? "127.0.0.1";
  const hostname = typed === "::1" ? "[::1]" : typed;
  if (isLoopback(hostname)) return hostname;
  const shown = port || DEFAULT_PORT;
  throw invalid(
    `--host ${typed} is not a loopback address, and Decant listens on no other. ` +
      `To use it from another machine, open an SSH tunnel: ssh -L ${shown}:127.0.0.1:${shown} USER@THIS_MACHINE`,
  );
}

function tokenOf(app: App): string | null {
  if (app.has("no-token")) return null;
  const token = app.env.DECANT_TOKEN || randomBytes(24).toString("hex");
  if (/^[!-~]+$/.test(token)) return token;
  throw invalid("DECANT_TOKEN must be printable ASCII without spaces, since it travels in a header");
}

function announce(app: App, url: string, token: string | null): void {
  if (token === null)
    app.warn("warning: with --no-token, every account on this machine can read and delete sessions.");
  if (app.isJson) return;
  app.note("Decant is at this address, until you press Ctrl-C:");
  app.print(url);
}

function openBrowser(app: App, url: string): (() => void) | undefined {
  const opener = app.has("no-open") ? undefined : chooseOpener(app.env, stdout.isTerminal);
  if (!opener) return undefined;
  const giveUp = (error: unknown): undefined =>
    void app.note(`Could not open a browser: ${messageOf(error)}`);
  try {
    return openPrivately(opener, url, giveUp);
  } catch (error) {
    return giveUp(error);
  }
}
