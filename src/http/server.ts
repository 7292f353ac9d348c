import { type FastifyInstance, fastify } from "fastify";
import type { OpenSite } from "../site/site.js";
import { refuseApiAddress } from "../admin/api/index.js";
import { addAdminRoutes } from "../admin/index.js";
import type { Publishing } from "../admin/publishing.js";
import { drainOnClose } from "./draining.js";
import { addSiteRoutes, refusalsOf } from "./handler.js";
import { dropStalledClients } from "./stalls.js";
import { originFormOf } from "./target.js";

export interface ServerOptions {
  /** Serves the site's author, and not its visitors. */
  readonly dev?: boolean;
  /** The addresses and ranges, parted by commas, of the proxies whose X-Forwarded headers count. */
  readonly trustProxy?: string;
}

function noCompiler(): never {
  throw new Error("A route has a schema, but the server has no schema compiler.");
}

/** An HTTP server for a site and for /_imago. */
export async function createServer(
  site: OpenSite,
  publishing: Publishing,
  { dev, trustProxy }: ServerOptions,
): Promise<{ server: FastifyInstance; signInPath?: string }> {
  const devSite = dev ? new (await import("../tools/dev/dev-site.js")).DevSite(site) : undefined;
  const responder = devSite ?? site;
  const server = fastify({
    frameworkErrors: (error, request, reply) =>
      refuseApiAddress(request, reply, site) ?? refusalsOf(responder)(error, request, reply),
    exposeHeadRoutes: false,
    return503OnClosing: false,
    rewriteUrl: originFormOf,
    trustProxy,
    // No route has a Fastify schema, and its own compilers take long to load.
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
  });
  drainOnClose(server);
  dropStalledClients(server.server, site.limits, site.log);
  addSiteRoutes(server, responder);
  devSite?.reloader.addRoutes(server);
  return { server, ...addAdminRoutes(server, site, publishing) };
}
