import type { IncomingMessage } from "node:http";

const ABSOLUTE = /^https?:\/\/([^/?#@]+)(?:\/|(?=\?)|$)/i;

/** The path and query of a request. Of an absolute target, the host replaces the header (RFC 9112, 3.2.2). */
export function originFormOf({ url = "", headers }: IncomingMessage): string {
  const absolute = url.startsWith("/") ? null : ABSOLUTE.exec(url);
  if (!absolute) return url;
  headers.host = absolute[1];
  return `/${url.slice(absolute[0].length)}`;
}
