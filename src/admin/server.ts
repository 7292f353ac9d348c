import type { FastifyInstance } from "fastify";
import { createServer } from "../http/server.js";
import type { OpenSite } from "../site/site.js";
import { refuseApiAddress } from "./api/index.js";
import { addAdminRoutes } from "./index.js";
import type { Publishing } from "./publishing.js";

export interface ServerOptions {
  /** Serves the site's author, and not its visitors. */
  readonly dev?: boolean;
  readonly trustProxy?: string;
}

/** An HTTP server for a site and for /_imago. */
export async function createAdminServer(
  site: OpenSite,
  publishing: Publishing,
  { dev, trustProxy }: ServerOptions,
): Promise<{ server: FastifyInstance; signInPath?: string }> {
  const devSite = dev ? new (await import("../tools/dev/dev-site.js")).DevSite(site) : undefined;
  const server = createServer(devSite ?? site, site.log, trustProxy, (request, reply) =>
    refuseApiAddress(request, reply, site),
  );
  devSite?.reloader.addRoutes(server);
  return { server, ...addAdminRoutes(server, site, publishing) };
}
