import { type FastifyInstance, fastify } from "fastify";
import type { OpenSite } from "../site/site.js";
import { addSiteRoutes, refusalsOf } from "./handler.js";

/** An HTTP server that hands every request to a site. */
export function createServer(site: OpenSite): FastifyInstance {
  const app = fastify({ frameworkErrors: refusalsOf(site), exposeHeadRoutes: false, return503OnClosing: false });
  addSiteRoutes(app, site);
  return app;
}
