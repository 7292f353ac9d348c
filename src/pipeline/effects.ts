import { parseSetCookie } from "cookie";

/** What a request does to its own visitor. It travels beside a result, and is never cached with it. */
export interface Effects {
  /** Set-Cookie lines, by what tells one cookie from another. */
  readonly cookies: Map<string, string>;
}

export function noEffects(): Effects {
  return { cookies: new Map() };
}

export function hasEffects({ cookies }: Effects): boolean {
  return cookies.size > 0;
}

/** It takes the place of an earlier cookie with its name, domain and path, as it would in a browser. */
export function setCookie({ cookies }: Effects, line: string): void {
  const { name, domain, path } = parseSetCookie(line);
  cookies.set(JSON.stringify([name, domain, path]), line);
}

export function addEffects(outer: Effects, inner: Effects | undefined): void {
  for (const [identity, line] of inner?.cookies ?? []) outer.cookies.set(identity, line);
}
