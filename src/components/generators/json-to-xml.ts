import { ImagoError } from "../../base/errors.js";
import { nestedTooDeep } from "../../base/limits.js";
import { TreeBuilder } from "../../engine/xml/builder.js";
import type { Tree } from "../../engine/xml/tree.js";
import { jsonToXml } from "../../engine/xpath/json/to-xml.js";

/** With `escapes`, special characters are kept as JSON escapes. */
export function parseJson(json: string, uri: string, escapes: boolean): Tree {
  const out = TreeBuilder.forInput(uri);
  jsonToXml(json, out, {
    escape: escapes,
    onError(cause, place) {
      throw new ImagoError("IMAGO_ILL_FORMED", `this is not JSON: ${cause}`, { uri, ...place });
    },
    onTooDeep() {
      throw nestedTooDeep({ uri });
    },
  });
  return out.finish();
}
