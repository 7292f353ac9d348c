import { ImagoError } from "../base/errors.js";
import { schemeOf } from "../base/uri.js";

const FROM_JAVA = "reads from Cocoon's Java libraries. Copy the file into the site, and name it there";
const FROM_ARCHIVE = "reads from an archive. Unpack the file into the site, and name it there";
const FROM_REPOSITORY = "reads from a repository. Export the documents as files, or read them over http:";
const FROM_REQUEST = "reads a value of the request as a document. Use the stream or request generator";
const FROM_CACHE = "wraps another source in a cache. Name that source itself";

/** What each scheme of Cocoon does, and what to do without it. */
const COCOON_SCHEMES = new Map([
  ["resource", FROM_JAVA],
  ["blockcontext", FROM_JAVA],
  ["jar", FROM_ARCHIVE],
  ["zip", FROM_ARCHIVE],
  ["xmldb", "reads from an XML database. Export the documents as files, or read them over http:"],
  ["jcr", FROM_REPOSITORY],
  ["slide", FROM_REPOSITORY],
  ["webdav", FROM_REPOSITORY],
  ["repository", FROM_REPOSITORY],
  ["module", FROM_REQUEST],
  ["xmodule", FROM_REQUEST],
  ["upload", FROM_REQUEST],
  ["cached", FROM_CACHE],
  ["caching", FROM_CACHE],
  ["async", FROM_CACHE],
  ["blob", "reads a column of a database. Use the sql transformer"],
  ["servlet", "calls another block. Mount that block's sitemap, and use cocoon://"],
  ["coplet", "calls a part of a portal. Use cocoon: with that part's pipeline"],
]);

/** Whether opening `uri` failed for a scheme that named nothing in Cocoon either, such as urn: or bib:. */
export function isUnknownScheme(thrown: unknown, uri: string): thrown is ImagoError {
  const scheme = schemeOf(uri) ?? "";
  const isUnsupported = thrown instanceof ImagoError && thrown.code === "IMAGO_UNSUPPORTED";
  return isUnsupported && scheme !== "cocoon" && !COCOON_SCHEMES.has(scheme);
}

/** Names the scheme alone, as the rest of the URI may hold a password. */
export function unsupportedScheme(scheme: string, supplied: readonly string[]): ImagoError {
  if (scheme === "") {
    const remedy = 'Name the file from the sitemap\'s folder, and put "./" before a name that holds a colon.';
    return new ImagoError("IMAGO_UNSUPPORTED", `this source starts with a Windows drive, and there is none. ${remedy}`);
  }
  const known = COCOON_SCHEMES.get(scheme);
  const opened = ["files", "context:", "cocoon:", "empty:", ...supplied];
  const advice = known ? `In Cocoon it ${known}` : `It opens ${opened.slice(0, -1).join(", ")} and ${opened.at(-1)}`;
  return new ImagoError("IMAGO_UNSUPPORTED", `Imago does not open ${scheme}: sources. ${advice}.`);
}
