/** By lower-case name. Several values are joined by commas, except that each cookie needs a line (RFC 6265, 3). */
export type ResponseHeaders = Record<string, string> & { "set-cookie"?: string[] };
