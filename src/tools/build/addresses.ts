/** Stands for the site while links are resolved. It is never asked for anything. */
const ORIGIN = "http://site.invalid";

/** A path with any query, from the root of the host: the key of a page. */
export type Address = string;

export interface Target {
  readonly address: Address;
  readonly fragment: string;
}

export function urlOf(address: Address): URL {
  return new URL(ORIGIN + address);
}

/** Where a link leads, if that is within the site. */
export function targetOf(link: string, base: URL, basePath: string): Target | undefined {
  if (!URL.canParse(link, base.href)) return undefined;
  const { origin, pathname, search, hash } = new URL(link, base);
  if (origin !== ORIGIN || !(pathname === basePath || pathname.startsWith(`${basePath}/`))) return undefined;
  return { address: normalized(pathname) + search, fragment: hash };
}

/** The URL against which a page's links are resolved. */
export function baseOf({ address, base = "" }: { address: Address; base?: string }): URL {
  const own = urlOf(address);
  return URL.canParse(base, own.href) ? new URL(base, own) : own;
}

/** A start page as it is typed: with or without the base path, and with spaces and accents. */
export function startAddress(path: string, basePath: string): Address {
  const rooted = `/${path.replace(/^\/+/, "")}`;
  const { pathname, search } = urlOf(`${rooted}/`.startsWith(`${basePath}/`) ? rooted : basePath + rooted);
  return normalized(pathname) + search;
}

/** RFC 3986, section 6.2.2. */
function normalized(path: string): string {
  return path.replace(/%[\da-f]{2}/gi, (octet) => {
    const character = String.fromCharCode(Number.parseInt(octet.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : octet.toUpperCase();
  });
}
