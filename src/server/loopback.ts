import { isIPv4 } from "node:net";

/** A name or address as it stands in a URL, without the port. */
export const isLoopback = (hostname: string) =>
  hostname === "localhost" || hostname === "[::1]" || (isIPv4(hostname) && hostname.startsWith("127."));
