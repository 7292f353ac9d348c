import { ImagoError, isNotFound } from "../../../base/errors.js";
import type { Context } from "../../../pipeline/context.js";
import type { Source, TreeOptions } from "../../../sources/source.js";
import { resolveUri, schemeOf } from "../../../base/uri.js";
import { type EntityLoader, parseXml } from "../../../engine/xml/parse.js";
import { Tree } from "../../../engine/xml/tree.js";

// A browser knows a file by its address, and not by its place on the disk. Here that address is a `context:///` URI:
// against it, a leading slash means the site's root, and ".." stops there.

/** Without the query, which means nothing to a file. To a browser, a backslash is a slash. */
export function addressOf(reference: string, base: string): string {
  const uri = resolveUri(reference.replaceAll("\\", "/"), base);
  return isInSite(uri) ? uri.replace(/^context:\/*/, "context:///").replace(/[?#].*/s, "") : uri;
}

function isInSite(uri: string): boolean {
  return schemeOf(uri) === "context";
}

/** A stylesheet's module. What it names is resolved against its address, while its errors name its file. */
export function openModule(address: string, context: Context): Source {
  const source = context.open(address);
  if (!isInSite(address)) return source;
  const treeNow = (options?: TreeOptions): Tree => parse(address, context, options);
  return {
    uri: address,
    treeNow,
    tree: async (options) => treeNow(options),
    exists: () => source.exists(),
    content: () => source.content(),
    contentNow: () => source.contentNow(),
    file: () => source.file(),
    list: () => source.list(),
  };
}

/** A document whose base URI is its address. */
export function readDocument(address: string, context: Context, options?: TreeOptions): Tree {
  if (!isInSite(address)) return context.open(address).treeNow(options);
  const { rows, text, values, scopes, facts } = parse(address, context, options);
  return new Tree({ rows, text, values, scopes, facts: { ...facts, uri: address } });
}

function parse(address: string, context: Context, options?: TreeOptions): Tree {
  const source = context.open(address);
  const loadEntity: EntityLoader = ({ systemId, baseUri, role }) => {
    const uri = addressOf(systemId, baseUri === source.uri ? address : baseUri);
    if (role === "dtd" && !isInSite(uri)) return undefined;
    try {
      return { uri, bytes: context.open(uri).contentNow().bytes };
    } catch (thrown) {
      if (!isNotFound(thrown)) throw thrown;
      // Browsers show a page whose DTD is long gone.
      if (role === "dtd") return undefined;
      const message = `the entity "${systemId}" cannot be read: ${thrown.message}`;
      throw new ImagoError("IMAGO_BAD_SOURCE", message, { uri: source.uri });
    }
  };
  return parseXml(source.contentNow().bytes, { ...options, uri: source.uri, loadEntity });
}
