/** By lower-case name. Several values are joined by commas, except that each cookie needs a line (RFC 6265, 3). */
export type ResponseHeaders = Record<string, string> & { "set-cookie"?: string[] };

/** Whether the site's own Cache-Control keeps a response from other visitors. */
export function forbidsSharing(headers: Readonly<Record<string, string>>): boolean {
  const control = headers["cache-control"];
  return control !== undefined && /(?:^|,)\s*(?:private|no-store)\s*(?:,|$)/i.test(control);
}

/** Later headers win, but cannot take back what earlier ones said about who may have the response. */
export function addHeaders(headers: Record<string, string>, later: Readonly<Record<string, string>>): void {
  for (const name in later) {
    if (name === "vary" && headers.vary && headers.vary !== later.vary) headers.vary += `, ${later.vary}`;
    else if (name !== "cache-control" || !forbidsSharing(headers) || /\bno-store\b/i.test(later[name])) {
      headers[name] = later[name];
    }
  }
}
