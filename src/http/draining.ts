import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { FastifyInstance } from "fastify";

const SWEEP_MS = 50;

/** Makes a server that is closing end each connection as soon as it owes it nothing, and no sooner. */
export function drainOnClose(app: FastifyInstance): void {
  const { server } = app;
  const latest = new Map<Socket, ServerResponse | undefined>();
  server.on("connection", (socket: Socket) => {
    latest.set(socket, undefined);
    socket.once("close", () => latest.delete(socket));
  });
  server.on("request", ({ socket }, response) => latest.set(socket, response));
  // close() calls this. Node's own cuts off a response that is written but not yet sent, and spares a connection
  // that has asked nothing, as a browser's spare one or a balancer's probe, which then holds the server open for ever.
  server.closeIdleConnections = () => {
    for (const [socket, response] of latest) {
      if (!response || response.writableFinished) socket.destroy();
    }
  };
  app.addHook("preClose", async () => {
    const sweeper = setInterval(() => server.closeIdleConnections(), SWEEP_MS).unref();
    server.once("close", () => clearInterval(sweeper));
  });
}
