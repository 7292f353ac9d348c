import type { FastifyInstance } from "fastify";
import { openLiveSite } from "../site/releases/live-site.js";
import type { Site } from "../site/messages.js";
import type { SiteOptions as CoreOptions } from "../site/options.js";
import { FEATURES, type FeatureOptions } from "../features/index.js";

export interface SiteOptions extends Omit<CoreOptions, "features">, FeatureOptions {}

// The server is imported on first use, as a component that imports "imago" on a render thread needs none of it.

/** Opens a site. Its render threads run until it is closed. */
export async function createSite(options: SiteOptions = {}): Promise<Site> {
  return (await openLiveSite({ ...options, features: FEATURES })).site;
}

/** A Fastify plug-in. The site answers what no other route takes under the plug-in's prefix, and closes with the app. */
export async function fastifyImago(app: FastifyInstance, options: Omit<SiteOptions, "basePath">): Promise<void> {
  const { addSiteRoutes } = await import("../http/handler.js");
  const { site } = await openLiveSite({ ...options, features: FEATURES, basePath: app.prefix });
  app.addHook("onClose", () => site.close());
  // The site writes its response past the reply, which holds the headers that the app's hooks have set.
  app.addHook("preHandler", async (_request, reply) => {
    for (const [name, value] of Object.entries(reply.getHeaders())) {
      if (value !== undefined) reply.raw.setHeader(name, value);
    }
  });
  addSiteRoutes(app, site);
  if (site.basePath === "") return;
  // The bare prefix is left over. This is no route, so that the app may have its own there.
  app.setNotFoundHandler(async ({ url, method }, reply) => {
    const { status, headers, body } = await site.request({ url, method });
    return reply.code(status).headers(headers).send(body);
  });
}
