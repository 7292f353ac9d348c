import type { AddressInfo } from "node:net";
import type { FastifyInstance } from "fastify";
import { ImagoError, messageOf } from "../errors.js";
import type { SiteOptions } from "../site/options.js";
import { OpenSite } from "../site/site.js";

export interface ServeFlags {
  readonly host: string;
  readonly port: number;
  readonly dev?: boolean;
}

export async function serve(options: SiteOptions, { host, port }: ServeFlags): Promise<void> {
  const site = new OpenSite(options);
  // Fastify loads while the first render thread starts.
  const [{ createServer }] = await Promise.all([import("../http/server.js"), site.warm()]);
  const server = createServer(site);
  try {
    await server.listen({ host, port });
  } catch (error) {
    await site.close();
    throw new ImagoError("IMAGO_CONFIGURATION", `${messageOf(error)}. Choose another --port or --host.`);
  }
  const address = server.server.address() as AddressInfo;
  site.log.info(`listening on http://${host.includes(":") ? `[${host}]` : host}:${address.port}${site.basePath}/`);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void shutDown(server, site));
}

/** Finishes the requests in flight. A second signal ends the process at once. */
async function shutDown(server: FastifyInstance, site: OpenSite): Promise<void> {
  site.log.info("finishing the requests in flight");
  // A connection that is kept alive would hold the server open after its last response.
  const sweeper = setInterval(() => server.server.closeIdleConnections(), 50);
  await server.close();
  clearInterval(sweeper);
  await site.close();
}
