import { describePlace, ImagoError, isNotFound, isUnavailable } from "../../base/errors.js";
import { handleOf } from "../../components/custom/nodes.js";
import { listCollection } from "../../components/xslt/collection.js";
import { XmlNode } from "../../engine/xml/node.js";
import { parseXml } from "../../engine/xml/parse.js";
import { decodeText } from "../../engine/xml/plain-text.js";
import type { Host } from "../../engine/xslt/engine.js";
import type { Input } from "./api.js";
import { type LocalFiles, uriOf } from "./files.js";

const STARTS_WITH_MARKUP = /^\s*</;

export function isMarkup(text: string | URL): text is string {
  return typeof text === "string" && STARTS_WITH_MARKUP.test(text);
}

/** A string is never taken for a path here, since it may have come from anyone. */
export function nodeOf(input: Input, files: LocalFiles, base?: string | URL): XmlNode {
  if (input instanceof URL) return new XmlNode(files.open(input.href).treeNow());
  if (typeof input === "string" && !isMarkup(input)) {
    throw new ImagoError(
      "IMAGO_ILL_FORMED",
      'the text does not start with "<". To read a file, give pathToFileURL(path).',
    );
  }
  if (typeof input === "string" || input instanceof Uint8Array) {
    return new XmlNode(base === undefined ? parseXml(input) : files.parse(input, uriOf(base)));
  }
  const node = handleOf(input);
  if (node) return node;
  throw new TypeError("A document must be XML in a string or in bytes, the URL of a file, or a node.");
}

/** What a stylesheet or an expression sees outside a site. `source` is what its own URI gives. */
export function localHost(files: LocalFiles, message = (text: string) => console.error(text), source?: XmlNode): Host {
  return {
    document(uri, options) {
      if (source && uri === source.tree.facts.uri && !options?.positions) return source.tree;
      try {
        return files.open(uri).treeNow(options);
      } catch (thrown) {
        // document() goes on without it, and nothing else would tell why.
        const error = ImagoError.from(thrown);
        if (isUnavailable(error) && !isNotFound(thrown)) {
          message(`${describePlace(error.location ?? { uri })} ${error.code} ${error.message}`);
        }
        throw thrown;
      }
    },
    text: (uri, encoding) =>
      decodeText(files.open(uri).contentNow().bytes, { uri, encoding, naming: "as the second argument" }),
    collection: (uri) => listCollection(uri, (folder) => files.open(folder)),
    message,
    resultDocument: () => {},
    clockRead: () => {},
    grants: {
      get environment() {
        return new Map(Object.entries(process.env as Record<string, string>));
      },
    },
  };
}
