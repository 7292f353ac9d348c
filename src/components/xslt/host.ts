import { ImagoError, isNotFound, isUnavailable, messageOf } from "../../base/errors.js";
import { schemeOf } from "../../base/uri.js";
import { LOCAL_SCHEMES } from "../../sources/entities.js";
import type { Source } from "../../sources/source.js";
import { isUnknownScheme } from "../../sources/unsupported-schemes.js";
import type { Context } from "../../pipeline/context.js";
import { charsetOf } from "../../engine/xml/encoding.js";
import { decodeText } from "../../engine/xml/plain-text.js";
import { javaEnvironment } from "../java-environment.js";
import { openThroughCatalogs } from "./catalogs.js";
import { listCollection } from "./collection.js";
import type { Host } from "../../engine/xslt/engine.js";

/** What the stylesheet at `stylesheetUri` sees while it serves a request. */
export function requestHost(context: Context, stylesheetUri: string): Host {
  /** One document may have thousands of pointers in the same scheme. */
  const warned = new Set<string>();
  /** Documents hold URIs such as urn:isbn:…, which stylesheets try. To Cocoon too those name nothing. */
  function open(uri: string): Source {
    try {
      return openThroughCatalogs(context, uri, stylesheetUri);
    } catch (thrown) {
      if (!isUnknownScheme(thrown, uri)) throw thrown;
      if (!warned.has(thrown.message)) context.log.warn(`${stylesheetUri}: ${thrown.message}`);
      warned.add(thrown.message);
      throw new ImagoError("IMAGO_NOT_FOUND", thrown.message);
    }
  }
  /** The stylesheet may recover, and then nothing else would tell the keeper, or the cache, of a broken source. */
  function reading<Result>(uri: string, read: () => Result): Result {
    try {
      return read();
    } catch (thrown) {
      if (isUnavailable(thrown) && !isNotFound(thrown)) {
        context.log.warn(`${uri}: ${messageOf(thrown)}`);
        context.holdsFailure("the stylesheet could not read a source");
      }
      throw thrown;
    }
  }
  return {
    document: (uri, options) => reading(uri, () => open(uri).treeNow(options)),
    text(uri, asked) {
      const { bytes, contentType } = reading(uri, () => open(uri).contentNow());
      // XSLT 2.0, section 16.2: what the source says of itself comes first.
      return decodeText(bytes, { uri, encoding: charsetOf(contentType) ?? asked, naming: "as the second argument" });
    },
    collection: (uri) => listCollection(uri, open),
    locatePackage(name) {
      // A name such as http://example.org/lib is no address, so nothing is fetched from there.
      const uri = context.inCatalogs(name) ?? (LOCAL_SCHEMES.has(schemeOf(name) ?? "file") ? name : undefined);
      return uri === undefined ? [] : [uri];
    },
    message: (text) => context.log.info(`xsl:message: ${text}`),
    resultDocument: (href) => context.log.warn(`xsl:result-document "${href}" is dropped: a request writes no files.`),
    java: javaEnvironment(context),
    clockRead: () => context.uncacheable("the stylesheet reads the clock or random numbers"),
  };
}
