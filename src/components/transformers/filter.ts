import { ImagoError } from "../../base/errors.js";
import { defineTransformer } from "../../pipeline/component.js";
import { qname } from "../../engine/xml/names.js";
import { XmlNode } from "../../engine/xml/node.js";
import { ELEMENT } from "../../engine/xml/tree.js";
import { wholeNumber } from "./whole-number.js";

/** Groups the named elements into blocks of `count`, and keeps the content of block `blocknr` alone. */
export const filterTransformer = defineTransformer({
  name: "filter",
  javaClasses: ["org.apache.cocoon.transformation.FilterTransformer"],
  transform(input, step) {
    const name = step.parameters["element-name"]?.toLowerCase();
    const count = wholeNumber(step, "count", 10);
    const wanted = wholeNumber(step, "blocknr", 1);
    if (!name || count < 1) {
      throw new ImagoError("IMAGO_COMPONENT", "the filter needs an element-name and a count above 0.", step.location);
    }
    return (out) => {
      let seen = 0;

      function writeChildren(parent: XmlNode): void {
        let block = 0;
        for (const child of parent.children()) {
          const isItem = child.kind === ELEMENT && child.name.local.toLowerCase() === name;
          const next = isItem ? Math.ceil(++seen / count) : block;
          if (next !== block) {
            if (block > 0) out.endElement();
            out.startElement(qname("block"));
            out.attribute(qname("id"), String(next));
            block = next;
          }
          if (block > 0 && block !== wanted) continue;
          if (block > 0 || child.kind !== ELEMENT) {
            child.copyTo(out);
          } else {
            child.copyStartTo(out);
            writeChildren(child);
            out.endElement();
          }
        }
        if (block > 0) out.endElement();
      }

      if (input.facts.doctype) out.doctype(input.facts.doctype);
      writeChildren(new XmlNode(input));
    };
  },
});
