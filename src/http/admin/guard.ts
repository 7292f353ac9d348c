import { parse, serialize } from "cookie";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { connectionOf } from "../handler.js";
import { type Credentials, isSecret, SESSION_SECONDS, type Session } from "./credentials.js";
import { formField, queryField, sendText, wantsPage } from "./messages.js";
import type { Pages } from "./pages.js";

const SAFE_METHODS = new Set(["GET", "HEAD"]);
const FOREIGN = "Refused: this request did not come from the status page. Reload that page and try again.";

/** Writes a refusal in the form of a scope's other errors. */
type SendError = (reply: FastifyReply, status: number, text: string) => FastifyReply;

/** Admits those who have the token, or a session that was opened with it. */
export class Guard {
  /** The path of /_imago, percent-encoded. */
  readonly home: string;
  readonly #credentials: Credentials;
  readonly #pages: Pages;
  readonly #admitted = new WeakMap<FastifyRequest, Session>();

  constructor(home: string, credentials: Credentials, pages: Pages) {
    this.home = home;
    this.#credentials = credentials;
    this.#pages = pages;
  }

  /** Guards every route of a Fastify scope. Strangers are turned away before their body is read. */
  protect(scope: FastifyInstance): void {
    scope.addHook("onRequest", async (request, reply) => this.#admit(request, reply));
    scope.addHook("preHandler", async (request, reply) => this.#checkFormToken(request, reply));
  }

  /** Guards a scope that has no forms. There a session may read, and only the token itself may change anything. */
  protectApi(scope: FastifyInstance, sendError: SendError): void {
    scope.addHook("onRequest", async (request, reply) => {
      const bearer = bearerOf(request);
      if (bearer === undefined ? this.#mayRead(request) : this.#credentials.isToken(bearer)) return undefined;
      const wrong = bearer !== undefined;
      return sendError(challenge(reply, wrong), 401, adviceFor(wrong));
    });
  }

  /** Undefined for a request that was admitted by its Authorization header. */
  sessionOf(request: FastifyRequest): Session | undefined {
    return this.#admitted.get(request);
  }

  /** Takes the sign-in form. */
  async signIn(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    if (isForeign(request)) return sendText(reply, 403, FOREIGN);
    return this.#openSession(formField(request, "token") ?? "", request, reply);
  }

  signOut(request: FastifyRequest, reply: FastifyReply): FastifyReply {
    const session = this.sessionOf(request);
    if (session) this.#credentials.closeSession(session);
    return reply.header("set-cookie", this.#cookie(request, "", 0)).redirect(`${this.home}/status`, 303);
  }

  async #admit(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> {
    const bearer = bearerOf(request);
    if (bearer !== undefined) return this.#credentials.isToken(bearer) ? undefined : this.#refuse(request, reply, true);
    const isSafe = SAFE_METHODS.has(request.method);
    const linked = queryField(request, "token");
    if (isSafe && linked !== undefined) return this.#openSession(linked, request, reply);
    const session = this.#sessionOfCookie(request);
    if (!session) return this.#refuse(request, reply, false);
    if (!isSafe && isForeign(request)) return sendText(reply, 403, FOREIGN);
    this.#admitted.set(request, session);
    return undefined;
  }

  #sessionOfCookie(request: FastifyRequest): Session | undefined {
    return this.#credentials.session(parse(request.headers.cookie ?? "")[cookieName(request)] ?? "");
  }

  #mayRead(request: FastifyRequest): boolean {
    return SAFE_METHODS.has(request.method) && this.#sessionOfCookie(request) !== undefined;
  }

  #checkFormToken(request: FastifyRequest, reply: FastifyReply): FastifyReply | undefined {
    const session = this.sessionOf(request);
    if (!session || SAFE_METHODS.has(request.method)) return undefined;
    const isOwn = isSecret(formField(request, "form-token") ?? "", session.formToken);
    return isOwn ? undefined : sendText(reply, 403, FOREIGN);
  }

  async #openSession(token: string, request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    if (!this.#credentials.isToken(token)) return this.#refuse(request, reply, true);
    const status = `${this.home}/status`;
    reply.header("set-cookie", this.#cookie(request, this.#credentials.openSession().id, SESSION_SECONDS));
    reply.header("referrer-policy", "no-referrer");
    if (request.headers["sec-fetch-site"] !== "cross-site") return reply.redirect(status, 303);
    // After a link on another site, such as a log viewer, a redirect would arrive without the Strict cookie.
    return sendText(reply.header("refresh", `0; url=${status}`), 200, "Signed in.");
  }

  async #refuse(request: FastifyRequest, reply: FastifyReply, wrong: boolean): Promise<FastifyReply> {
    challenge(reply, wrong);
    if (wantsPage(request)) return this.#pages.send(reply, "sign-in", { home: this.home, wrong });
    return sendText(reply, 401, adviceFor(wrong));
  }

  #cookie(request: FastifyRequest, value: string, maxAge: number): string {
    const secure = connectionOf(request).scheme === "https";
    const options = { path: this.home, httpOnly: true, sameSite: "strict", secure, maxAge } as const;
    return serialize(cookieName(request), value, options);
  }
}

function bearerOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(.*)$/i.exec(headers.authorization ?? "")?.[1];
}

/** RFC 6750, 3. */
function challenge(reply: FastifyReply, wrong: boolean): FastifyReply {
  return reply.code(401).header("www-authenticate", `Bearer realm="imago"${wrong ? ', error="invalid_token"' : ""}`);
}

function adviceFor(wrong: boolean): string {
  const cause = wrong ? "The token is wrong." : "A token is needed.";
  return `${cause} Send "Authorization: Bearer" with the server's IMAGO_TOKEN.`;
}

/** The ports of a host share their cookies, and one server's sign-in must not end another's. */
function cookieName({ socket }: FastifyRequest): string {
  return `imago-session-${socket.localPort}`;
}

/** Whether a page of another origin made the request. Over plain HTTP, browsers send only Origin. */
function isForeign({ headers, host }: FastifyRequest): boolean {
  const { origin, "sec-fetch-site": site } = headers;
  if (site !== undefined) return site !== "same-origin";
  if (origin === undefined) return false;
  const page = URL.parse(origin);
  // A proxy may spell out the scheme's own port, which an origin leaves out.
  return !page || page.host !== URL.parse(`${page.protocol}//${host}`)?.host;
}
