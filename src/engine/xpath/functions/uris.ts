import { hasSiteScheme, resolveUri, schemeOf } from "../../../base/uri.js";
import type { StaticContext } from "../context.js";
import { fail } from "../error.js";
import { xs } from "../values/atomic-types.js";
import { TextValue } from "../values/items.js";
import { define, type FunctionDefinition } from "./definition.js";

// F&O 6: escaping and resolving URIs.

/** A colon in a first segment that is no scheme, or a second fragment. */
const MALFORMED = /^(?![a-z][a-z0-9+.-]*:)[^/?#]*:|#.*#/i;
/** What comes before the path of a hierarchical URI. One scheme may wrap another, as in jar:file:. */
const ORIGIN = /^((?:[a-z][a-z0-9+.-]+:)+)(?:\/\/[^/?#]*|(?=\/))/i;
const STAND_IN = "http://stand-in.invalid";

export function anyUri(uri: string | undefined): TextValue | undefined {
  return uri === undefined ? undefined : new TextValue(xs.anyURI, uri);
}

/** Fails with `errorCode` if either is not a URI, or if the reference is relative and the base is not absolute. */
export function absoluteUri(
  reference: string,
  base: string | undefined,
  errorCode: string,
  resolver = resolveUri,
): string {
  if (MALFORMED.test(reference)) fail(errorCode, `"${reference}" is not a URI.`);
  try {
    return resolver(reference, base ?? "");
  } catch {
    return fail(errorCode, `"${reference}" cannot be resolved against the base URI "${base ?? ""}".`);
  }
}

/** Leaves spaces and other characters escaped or not, as they were written. */
function resolveUnescaped(reference: string, base: string): string {
  return decodeURIComponent(resolveUri(reference.replaceAll("%", "%25"), base.replaceAll("%", "%25")));
}

/** RFC 3986, 5.2. The web's URLs would respell the scheme, the host and the port, so only the path goes through them. */
function resolveVerbatim(reference: string, base: string): string {
  const [origin, scheme] = ORIGIN.exec(base) ?? [];
  if (origin === undefined || hasSiteScheme(base)) return resolveUnescaped(reference, base);
  if (reference.startsWith("//")) return scheme + reference;
  const resolved = resolveUnescaped(reference, STAND_IN + base.slice(origin.length));
  // A reference may bring a scheme of one letter, or a host after white space or backslashes.
  return resolved.startsWith(`${STAND_IN}/`) ? origin + resolved.slice(STAND_IN.length) : resolved;
}

function resolve(statics: StaticContext, reference?: string, base = statics.baseUri): TextValue | undefined {
  if (reference === undefined || schemeOf(reference) !== undefined) return anyUri(reference);
  if (base === undefined) fail("FONS0005", `there is no base URI to resolve "${reference}" against.`);
  if (base.includes("#")) fail("FORG0002", `the base URI "${base}" cannot have a fragment.`);
  return anyUri(absoluteUri(reference, base, "FORG0002", resolveVerbatim));
}

function percentEncoded(characters: string): string {
  return Buffer.from(characters).toString("hex").toUpperCase().replace(/../g, "%$&");
}

function escaping(name: string, unsafe: RegExp): FunctionDefinition {
  return define(`${name}(xs:string?) as xs:string`, (text: string = "") => text.replace(unsafe, percentEncoded));
}

export const uriFunctions: readonly FunctionDefinition[] = [
  escaping("encode-for-uri", /[^\w.~-]+/g),
  escaping("iri-to-uri", /(?:[^!-~]|[<>"{}|\\^`])+/g),
  escaping("escape-html-uri", /[^ -~]+/g),
  define("resolve-uri(xs:string? [, xs:string]) as xs:anyURI?", resolve, { needs: ["static"] }),
];
