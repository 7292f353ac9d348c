import { type FastifyInstance, fastify } from "fastify";
import type { OpenSite } from "../site/site.js";
import { refuseApiAddress } from "./admin/api/index.js";
import { addAdminRoutes } from "./admin/index.js";
import type { Publishing } from "./admin/publishing.js";
import { addSiteRoutes, refusalsOf } from "./handler.js";

/** An HTTP server for a site and for /_imago. With `dev` it serves the site's author, and not its visitors. */
export async function createServer(
  site: OpenSite,
  publishing: Publishing,
  dev: boolean,
): Promise<{ server: FastifyInstance; signInPath?: string }> {
  const devSite = dev ? new (await import("./dev/dev-site.js")).DevSite(site) : undefined;
  const responder = devSite ?? site;
  const server = fastify({
    frameworkErrors: (error, request, reply) =>
      refuseApiAddress(request, reply, site) ?? refusalsOf(responder)(error, request, reply),
    exposeHeadRoutes: false,
    return503OnClosing: false,
  });
  addSiteRoutes(server, responder);
  devSite?.reloader.addRoutes(server);
  return { server, ...addAdminRoutes(server, site, publishing) };
}
