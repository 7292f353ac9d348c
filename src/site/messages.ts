import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { ImagoError } from "../errors.js";
import { type Limits, pastLimit } from "../limits.js";
import type { Connection, Upload } from "../pipeline/context.js";
import { header, type RequestData } from "../pipeline/request.js";
import type { ResponseHeaders } from "../pipeline/response-headers.js";
import { checkedFormType } from "./form-fields.js";

/** A site that answers requests. It needs no socket. */
export interface Site {
  /** Never rejects: a failure is a response with an error status, and a line in the log. */
  request(request: SiteRequest): Promise<SiteResponse>;
  close(): Promise<void>;
}

export interface SiteRequest {
  /** The path and query, percent-encoded as in HTTP, with the base path. */
  readonly url: string;
  /** Default: GET. */
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string | string[] | undefined>>;
  readonly body?: Uint8Array | string;
  /** What the `request` input module tells of the client. Default: HTTP/1.1 from 127.0.0.1. */
  readonly connection?: Connection;
  /** Whether the client has gone, so that its page need not be made. */
  readonly isAbandoned?: () => boolean;
}

const NO_SOCKET: Connection = { scheme: "http", protocol: "HTTP/1.1", remoteAddress: "127.0.0.1" };

export class SiteResponse {
  readonly status: number;
  /** By lower-case name. */
  readonly headers: ResponseHeaders;
  /** A large file comes as a stream, which must be read or destroyed. */
  readonly body: Buffer | Readable;

  constructor(status: number, headers: Record<string, string>, body: Buffer | Readable) {
    this.status = status;
    this.headers = headers as ResponseHeaders;
    this.body = body;
  }

  async bytes(): Promise<Buffer> {
    return Buffer.isBuffer(this.body) ? this.body : buffer(this.body);
  }
}

export function requestDataOf(
  { url, method = "GET", headers = {}, connection = NO_SOCKET }: SiteRequest,
  basePath: string,
): RequestData {
  const mark = url.indexOf("?");
  const requestUri = mark < 0 ? url : url.slice(0, mark);
  const query = mark < 0 ? "" : url.slice(mark + 1);
  return {
    // HEAD is answered as GET would be, so the two share their pages.
    method: method === "HEAD" ? "GET" : method,
    path: pathOf(requestUri, basePath),
    requestUri,
    query,
    parameters: query === "" ? [] : [...new URLSearchParams(query)],
    headers: lowerCased(headers),
    connection,
  };
}

export function bodyTooLarge(limits: Limits): ImagoError {
  return pastLimit("request-body", limits, "the request's body");
}

/** Adds the body, and the fields and files of a form. */
export async function withBody(
  request: RequestData,
  content: Uint8Array | string,
  limits: Limits,
): Promise<RequestData> {
  if (Buffer.byteLength(content) > limits["request-body"]) throw bodyTooLarge(limits);
  // A copy, as a view would take its whole buffer, and other requests' bytes, to the render thread.
  const body = new Uint8Array(Buffer.from(content));
  const type = header(request, "content-type") ?? "";
  if (!/^(?:application\/x-www-form-urlencoded|multipart\/form-data)[ \t]*(?:;|$)/i.test(type))
    return { ...request, body };
  const headers = { "content-type": checkedFormType(body, type, limits) };
  const form = await new Response(body, { headers }).formData().catch(() => {
    throw new ImagoError("IMAGO_BAD_REQUEST", "the body is not the form that its Content-Type says.");
  });
  const parameters = [...request.parameters];
  const uploads = new Map<string, Upload>();
  for (const [name, value] of form) {
    parameters.push([name, typeof value === "string" ? value : value.name]);
    if (typeof value === "string") continue;
    uploads.set(name, {
      fileName: value.name,
      contentType: value.type,
      bytes: new Uint8Array(await value.arrayBuffer()),
    });
  }
  return { ...request, parameters, uploads, body };
}

function lowerCased(headers: RequestData["headers"]): RequestData["headers"] {
  if (!Object.keys(headers).some((name) => name !== name.toLowerCase())) return headers;
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

function pathOf(requestUri: string, basePath: string): string {
  let path: string;
  try {
    path = requestUri.includes("%") ? decodeURIComponent(requestUri) : requestUri;
  } catch {
    throw new ImagoError("IMAGO_BAD_REQUEST", "the path is not percent-encoded UTF-8. Write a % as %25.");
  }
  // Browsers resolve these before they ask. A second layer of encoding counts, as a src is decoded once more.
  if (/(?:^ *|[/\\])(?:\.|%2e){2}(?:[/\\]| *$)|\p{Cc}/iu.test(path)) {
    throw new ImagoError("IMAGO_FORBIDDEN_SOURCE", 'the path has a control character, or ".." among its names.');
  }
  if (!path.startsWith(`${basePath}/`)) throw new ImagoError("IMAGO_NO_MATCH", `the path is not under ${basePath}/.`);
  return path.slice(basePath.length + 1);
}

/** The Location header for a redirect: resolved against the request, and with all that a URL cannot hold escaped. */
export function locationOf(target: string, requestUri: string): string {
  const origin = "http://request.invalid";
  if (!URL.canParse(target, origin)) throw new ImagoError("IMAGO_BAD_SOURCE", `"${target}" is no URL to redirect to.`);
  const url = new URL(target, origin + requestUri);
  // With two slashes at its start, a path would name a host.
  return url.origin === origin ? url.pathname.replace(/^\/+/, "/") + url.search + url.hash : url.href;
}
