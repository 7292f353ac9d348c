import { join } from "node:path";
import iconv from "iconv-lite";
import { ImagoError, isNotFound, isUnavailable, messageOf } from "../errors.js";
import type { Context } from "../pipeline/context.js";
import { charsetOf } from "../sources/remote/charset.js";
import { listCollection } from "./collection.js";
import type { CompileOptions, Host } from "./engine.js";

export function compileOptions(context: Context, stylesheetUri: string): CompileOptions {
  return {
    host: requestHost(context, stylesheetUri),
    cacheFolder: join(context.site.stateFolder, "xslt"),
    adoptProcess: (pid) => context.adoptProcess(pid),
  };
}

/** What the stylesheet at `stylesheetUri` sees while it serves a request. */
export function requestHost(context: Context, stylesheetUri: string): Host {
  const open = (uri: string) => context.open(uri, stylesheetUri);
  return {
    document(uri) {
      try {
        return open(uri).treeNow();
      } catch (thrown) {
        // The stylesheet may recover, and then nothing else would tell the keeper of a broken file.
        if (isUnavailable(thrown) && !isNotFound(thrown)) context.log.warn(`${uri}: ${messageOf(thrown)}`);
        throw thrown;
      }
    },
    text(uri, asked) {
      const { bytes, contentType } = open(uri).contentNow();
      // XSLT 2.0, section 16.2: what the source says of itself comes first.
      const encoding = (contentType && charsetOf(contentType)) || asked || "utf-8";
      const unknown = `"${encoding}" is not a known encoding.`;
      if (!iconv.encodingExists(encoding)) throw new ImagoError("IMAGO_ENCODING", unknown, { uri });
      return iconv.decode(bytes, encoding);
    },
    collection: (uri) => listCollection(uri, open),
    message: (text) => context.log.info(`xsl:message: ${text}`),
    resultDocument: (href) => context.log.warn(`xsl:result-document "${href}" is dropped: a request writes no files.`),
    clockRead: () => context.uncacheable("the stylesheet reads the clock or random numbers"),
  };
}
