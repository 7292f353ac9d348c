import { NO_NAME, type QName } from "../../../xml/names.js";
import { parseName } from "../attributes.js";
import type { StyleElement } from "../element.js";
import { tokensOf } from "../place.js";
import { type Component, elementsIn } from "./components.js";
import { symbolOf } from "./names.js";

/** The modes that an xsl:template or xsl:apply-templates names, or takes by default. */
export function modesNamedBy(element: StyleElement): QName[] {
  const isRule = element.xslt === "template" && element.has("match");
  if (!isRule && element.xslt !== "apply-templates") return [];
  return tokensOf(element.attribute("mode") ?? "#default").flatMap((token) => {
    if (token === "#default") return element.scope.defaultMode;
    if (token === "#unnamed") return NO_NAME;
    return token.startsWith("#") ? [] : parseName(element, token, isRule ? "XTSE0550" : "XTSE0020");
  });
}

/** The modes that are used in these elements, each as it would be if nothing declared it (XSLT 3.0, 3.5.4.1). */
export function modesUsedIn(root: StyleElement, elements: readonly StyleElement[]): Component[] {
  const inner = elements.flatMap((outer) =>
    outer.isXslt && outer.xslt !== "use-package" ? [...elementsIn(outer)] : [],
  );
  const used = [root, ...inner].flatMap((element) => {
    const { defaultMode } = element.scope;
    const isDefaultHere = element.standard("default-mode") !== undefined;
    return [...modesNamedBy(element), ...(isDefaultHere ? [defaultMode] : [])].map((name) =>
      implicitMode(name, element),
    );
  });
  return [...new Map(used.toReversed().map((mode) => [mode.symbol, mode])).values()].reverse();
}

function implicitMode(name: QName, element: StyleElement): Component {
  const declaredIn = element.reading.package.number;
  return {
    kind: "mode",
    name,
    arity: undefined,
    symbol: symbolOf("mode", name),
    declaredIn,
    element,
    declared: undefined,
  };
}
