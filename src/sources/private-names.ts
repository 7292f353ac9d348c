import { parse } from "node:path";

/** What editors and people put after a name, or in place of its extension, to mark a copy. */
const COPY_ENDING =
  /^(?:[\W_\d]*(?:~|(?:bak|bkp?|backup|orig|save|swp)[\W_\d]*(?:t?gz|zip|tar\.\w+)?|\.(?:old|tmp))|\.\d+)$/;
/** RFC 8615. */
const WELL_KNOWN = ".well-known";
/** WEB-INF.zip and "WEB-INF copy" too, but not web-info. */
const WEB_INF = /web[-_]inf(?![a-z]|.*\.html?$)|web-inf(?:old|bak|orig|copy|backup)/;
const SITEMAP_COPY = /\.xmap(?![a-z]|$|\.html?$)/;

/**
 * Tells the names of a file and of its copies, in lower case. For staff.db those are such as "staff.db.2024", "copy of
 * staff.db", "staff (1).db" and "staff.bak", but not "staff.xml".
 */
export function namedLike(path: string): (name: string) => boolean {
  const { name: stem, ext } = parse(path.toLowerCase());
  const literal = (text: string): string => text.replace(/[^\w]/g, "\\$&");
  const stemThenExtension = new RegExp(
    `(?<![a-z])${literal(stem)}(?:[^a-z].*|old|bak|copy|backup)?(?:${literal(ext)}|${literal(ext.replace(".", "_"))})(?![a-z]|\\.html?$)`,
  );
  return (name) =>
    (ext !== "" && stemThenExtension.test(name)) ||
    [stem, stem + ext].some((start) => name.startsWith(start) && COPY_ENDING.test(name.slice(start.length)));
}

const isXconf = namedLike("cocoon.xconf");

/** Whether a file or folder of this name is kept from sources in any site. */
export function isPrivateName(written: string): boolean {
  const name = written.toLowerCase();
  if (name.startsWith(".")) return name !== WELL_KNOWN;
  return isXconf(name) || WEB_INF.test(name) || SITEMAP_COPY.test(name);
}
