const ASIDE = String.raw`<!--.*?-->|<\?.*?\?>`;
const LITERAL = `"[^"]*"|'[^']*'`;
/** XML 1.0, production 28. */
const DOCTYPE = new RegExp(
  String.raw`^(?:${ASIDE}|[^<])*(<!DOCTYPE(?:${LITERAL}|[^"'[>])*(?:\[(?:${ASIDE}|${LITERAL}|[^\]])*\]\s*)?>)`,
  "s",
);

/** The DOCTYPE of a well-formed document as it is written, with the internal subset that a tree does not keep. */
export function writtenDoctype(document: string): string | undefined {
  return DOCTYPE.exec(document)?.[1];
}
