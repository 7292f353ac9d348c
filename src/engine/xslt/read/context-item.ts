import { isDeepStrictEqual } from "node:util";
import { choiceIn, typeIn } from "./attributes.js";
import type { StyleElement } from "./element.js";
import type { Ranked } from "./precedence.js";
import type { ContextItem } from "./program.js";

/** XSLT 3.0, 10.1.1. */
export function readContextItem(element: StyleElement, absentCode = "XTSE3088"): ContextItem {
  const use = choiceIn(element, "use", ["required", "optional", "absent"]) ?? "optional";
  const as = typeIn(element);
  if (as && use === "absent") element.fail(absentCode, "a context item that is absent cannot have a type.");
  if (as && as.occurs !== "one") element.fail("XTSE0020", "a context item is one item: its type has no ?, * or +.");
  return { use, as: as?.item.kind === "item" ? undefined : as };
}

/** XSLT 3.0, 3.5.6. */
export function readGlobalContextItem(declarations: readonly Ranked[]): ContextItem | undefined {
  const read = declarations.map(({ element }) => readContextItem(element, "XTSE3089"));
  declarations.forEach(({ element }, index) => {
    const { lexical } = element.name;
    const inModule = declarations.find((each) => each.element.tree === element.tree);
    if (inModule?.element.index !== element.index) element.fail("XTSE3087", `a module can have only one ${lexical}.`);
    if (!isDeepStrictEqual(read[index], read[0])) element.fail("XTSE3087", `another module's ${lexical} differs.`);
  });
  return read[0];
}
