import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { OpenSite } from "../site/site.js";
import { connectionOf } from "../http/handler.js";
import { accountOf } from "./account.js";
import type { Guard } from "./guard.js";
import { formField, preferredType, queryField, wantsPage } from "./messages.js";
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
  const route = (methods: string[], url: string, handler: Handler, reopened?: Handler): void => {
    const allow = methods.join(", ");
    scope.all(url, async (request, reply) => {
      if (methods.includes(request.method)) return handler(request, reply);
      if (reopened && request.method === "GET" && wantsPage(request)) return reopened(request, reply);
      return guard.sendFault(request, reply.header("allow", allow), 405, `This address takes only ${allow}.`);
    });
  };
  const toStatusPage: Handler = async (_request, reply) => guard.toStatusPage(reply);
  const get = (url: string, handler: Handler): void => route(["GET", "HEAD"], url, handler);
  /** `reopened` answers a browser that comes back to the form's address. */
  const post = (url: string, handler: Handler, reopened: Handler): void => route(["POST"], url, handler, reopened);
  const status = (): Promise<Status> => statusOf(site, publishing);
  const statusPage = async (request: FastifyRequest, reply: FastifyReply, more = {}): Promise<FastifyReply> => {
    const session = guard.sessionOf(request);
    const { formToken, notice } = session ?? {};
    if (session) session.notice = undefined;
    const { basePath } = site;
    return pages.send(reply, "status", { ...(await status()), notice, ...more, home, formToken, basePath });
  };

  // It runs a pipeline, which may have effects, so no link must be able to reach it.
  const explain: Handler = async (request, reply) => {
    const field = (name: string): string | undefined => formField(request, name) ?? queryField(request, name);
    const typed = field("url");
    if (typed === undefined)
      return guard.sendFault(request, reply, 400, 'Name the page to explain in the field "url".');
    const cached = field("cached") !== undefined;
    const account = await accountOf(site, typed, { host: request.host, connection: connectionOf(request) }, cached);
    if (!wantsPage(request)) return account;
    const session = guard.sessionOf(request);
    if (!session) return statusPage(request, reply, { account, typed, cached });
    session.explained = { account, typed, cached, at: performance.now() };
    return reply.redirect(`${home}/explain`, 303);
  };
  const latestExplanation: Handler = async (request, reply) => {
    const explained = guard.sessionOf(request)?.explained;
    return statusPage(request, reply, explained && { ...explained, ageMs: performance.now() - explained.at });
  };
  const clearCache: Handler = async (request, reply) => {
    await site.services.cache.clear();
    site.log.info("the cache was cleared through /_imago");
    if (!wantsPage(request)) return reply.code(204).send();
    const session = guard.sessionOf(request);
    if (!session) return statusPage(request, reply, { notice: "cleared" });
    session.notice = "cleared";
    return guard.toStatusPage(reply);
  };

  get("/", toStatusPage);
  get("/status", async (request, reply) => {
    reply.header("vary", "Accept");
    if (preferredType(request, "text/html", "application/json") === "application/json") return status();
    return statusPage(request, reply);
  });
  get("/status.json", status);
  get("/metrics", async (_request, reply) => reply.type(METRICS_TYPE).send(metricsOf(await status())));
  post("/explain", explain, latestExplanation);
  post("/cache/clear", clearCache, toStatusPage);
  scope.all("/*", (request, reply) =>
    guard.sendFault(request, reply, 404, `There is nothing here. Try ${home}/status.`),
  );
}
