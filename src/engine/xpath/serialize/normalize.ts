import { XmlNode } from "../../xml/node.js";
import type { Receiver } from "../../xml/receiver.js";
import { ATTRIBUTE, NAMESPACE } from "../../xml/tree.js";
import { flatten } from "../values/arrays.js";
import { stringOf } from "../values/cast.js";
import { isAtomic, type Sequence } from "../values/items.js";
import { refuse } from "./error.js";

/** Writes any sequence as the content of one document (Serialization 3.1, 2). */
export function writeNormalized(sequence: Sequence, separator: string | undefined, out: Receiver): void {
  const items = flatten(sequence);
  for (const [index, item] of items.entries()) {
    if (index > 0) out.text(separator ?? (isAtomic(item) && isAtomic(items[index - 1]) ? " " : ""));
    if (isAtomic(item)) {
      out.text(stringOf(item));
    } else if (!(item instanceof XmlNode)) {
      refuse(
        "SENR0001",
        'a map or a function cannot be written as markup or text. Use the method "json" or "adaptive".',
      );
    } else if (item.kind === ATTRIBUTE || item.kind === NAMESPACE) {
      refuse("SENR0001", `the attribute or namespace "${item.name.lexical}" cannot be written without an element.`);
    } else {
      item.copyTo(out);
    }
  }
}
