import type { Tree } from "../xml/tree.js";
import type { DynamicContext } from "../xpath/context.js";
import type { Host } from "./engine.js";

/** For expressions that are evaluated outside a transformation. */
export function contextOver(host: Host): DynamicContext {
  const now = Date.now();
  const documents = new Map<string, Tree>();
  return {
    document(uri) {
      const tree = documents.get(uri) ?? host.document(uri);
      documents.set(uri, tree);
      return tree;
    },
    text: (uri, encoding) => host.text(uri, encoding),
    grants: host.grants,
    collection: (uri) => host.collection(uri),
    message: (text) => host.message(text),
    now() {
      host.clockRead();
      return now;
    },
  };
}
