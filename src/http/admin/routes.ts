import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { OpenSite } from "../../site/site.js";
import { connectionOf } from "../handler.js";
import { accountOf } from "./account.js";
import type { Guard } from "./guard.js";
import { formField, preferredType, queryField, sendText, wantsPage } from "./messages.js";
import { METRICS_TYPE, metricsOf } from "./metrics.js";
import type { Pages } from "./pages.js";
import type { Publishing } from "./publishing.js";
import { type Status, statusOf } from "./status.js";

type Handler = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>;

/** The routes that the guard stands before. */
export function addGuardedRoutes(
  scope: FastifyInstance,
  site: OpenSite,
  guard: Guard,
  pages: Pages,
  publishing: Publishing,
): void {
  const { home } = guard;
  const route = (methods: string[], url: string, handler: Handler): void => {
    const allow = methods.join(", ");
    scope.all(url, async (request, reply) =>
      methods.includes(request.method)
        ? handler(request, reply)
        : sendText(reply.header("allow", allow), 405, `This address takes only ${allow}.`),
    );
  };
  const get = (url: string, handler: Handler): void => route(["GET", "HEAD"], url, handler);
  const post = (url: string, handler: Handler): void => route(["POST"], url, handler);
  const status = (): Promise<Status> => statusOf(site, publishing);
  const statusPage = async (request: FastifyRequest, reply: FastifyReply, more: object): Promise<FastifyReply> => {
    const formToken = guard.sessionOf(request)?.formToken;
    return pages.send(reply, "status", { ...(await status()), ...more, home, formToken, basePath: site.basePath });
  };

  get("/", async (_request, reply) => reply.redirect(`${home}/status`, 303));
  get("/status", async (request, reply) => {
    reply.header("vary", "Accept");
    if (preferredType(request, "text/html", "application/json") === "application/json") return status();
    return statusPage(request, reply, { cleared: queryField(request, "cleared") !== undefined });
  });
  get("/status.json", status);
  get("/metrics", async (_request, reply) => reply.type(METRICS_TYPE).send(metricsOf(await status())));
  // It runs a pipeline, which may have effects, so no link must be able to reach it.
  post("/explain", async (request, reply) => {
    const field = (name: string): string | undefined => formField(request, name) ?? queryField(request, name);
    const url = field("url");
    if (url === undefined) return sendText(reply, 400, 'Name the page to explain in the field "url".');
    const cached = field("cached") !== undefined;
    const client = { headers: { host: request.host }, connection: connectionOf(request) };
    const account = await accountOf(site, url, client, cached);
    return wantsPage(request) ? statusPage(request, reply, { account, cached }) : account;
  });
  post("/cache/clear", async (request, reply) => {
    await site.services.cache.clear();
    site.log.info("the cache was cleared through /_imago");
    return wantsPage(request) ? reply.redirect(`${home}/status?cleared`, 303) : reply.code(204).send();
  });
  post("/sign-out", async (request, reply) => guard.signOut(request, reply));
  scope.all("/*", async (_request, reply) => sendText(reply, 404, `There is nothing here. Try ${home}/status.`));
}
