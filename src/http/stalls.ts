import type { Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { howToRaise, type Limits, spelled } from "../base/limits.js";
import type { Log } from "../base/log.js";

/** Ends each connection on which the server has waited too long for the client to send or take a byte. */
export function dropStalledClients(server: Server, limits: Limits, log: Log): void {
  const seconds = limits["client-timeout"];
  // Where no response is under way, as during the headers, Node itself ends a connection that is silent for this long.
  server.setTimeout(1000 * seconds);

  function onSilence(this: ServerResponse, socket: Socket): void {
    const { complete, readableLength, method, url = "" } = this.req;
    // While some of the body lies unread, it is the client that waits.
    const isStalled = socket.writableLength > 0 || (!complete && readableLength === 0);
    if (!isStalled) return void socket.setTimeout(1000 * seconds);
    // Without the query, which may hold the token.
    log.warn(
      `${method} ${url.split("?")[0]}: dropped a client that was still for ${spelled("client-timeout", seconds)}. ` +
        howToRaise("client-timeout"),
    );
    socket.destroy();
  }
  server.on("request", (_request, response) => response.on("timeout", onSilence));
}
