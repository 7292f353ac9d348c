import type { FastifyReply, FastifyRequest } from "fastify";
import Negotiator from "negotiator";

export const POLICY = "default-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/** On every response. */
export const HEADERS = {
  "cache-control": "no-store",
  "cache-status": "imago; fwd=bypass",
  "content-security-policy": POLICY,
  // A page of the site, which has the same origin, must not open one of these in a window and read it.
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  // With no-referrer, browsers would send our own forms with "Origin: null".
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
};

/** Browsers do not show a sandboxed page that has an opener policy. */
export function inSandbox(reply: FastifyReply, policy: string): FastifyReply {
  return reply.removeHeader("cross-origin-opener-policy").header("content-security-policy", policy);
}

/** A field of the query. Of a repeated one, the first. */
export function queryField({ url }: FastifyRequest, name: string): string | undefined {
  return new URLSearchParams(/\?.*/.exec(url)?.[0]).get(name) ?? undefined;
}

/** A field of a posted form. */
export function formField({ body }: FastifyRequest, name: string): string | undefined {
  return Buffer.isBuffer(body) ? (new URLSearchParams(body.toString()).get(name) ?? undefined) : undefined;
}

/** The type that the client likes best. With no preference, the first. */
export function preferredType({ headers }: FastifyRequest, ...types: string[]): string | undefined {
  return new Negotiator({ headers }).mediaType(types);
}

/** Whether the client asks for a page by name, as a browser does. */
export function wantsPage(request: FastifyRequest): boolean {
  return preferredType(request, "application/json", "text/html") === "text/html";
}

export function sendText(reply: FastifyReply, status: number, text: string): FastifyReply {
  return reply.code(status).type("text/plain; charset=utf-8").send(`${text}\n`);
}
