import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { InputError, messageOf } from "../../board/errors.ts";

const LOOPBACK = "127.0.0.1";

/** Any port, so that a forwarded one works too. A page that has rebound its own name to loopback does not pass. */
export const OWN_HOST: RegExp = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const HEADERS: Readonly<Record<string, string>> = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "cross-origin-resource-policy": "same-origin",
  "content-security-policy": "frame-ancestors 'self'",
};

/** Returns the host and port, or nothing if the port is taken. Port 0 is any free one. */
export async function listenOnLoopback(server: Server, port: number): Promise<string | undefined> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return undefined;
    throw new InputError(`Cannot listen on port ${port} (${messageOf(error)}). Choose another with --port.`);
  }
  return `${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}
