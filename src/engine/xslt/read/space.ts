import { isNCName } from "../../xml/names.js";
import { ELEMENT } from "../../xml/tree.js";
import type { NodeTest } from "../../xpath/syntax/tree.js";
import { namespaceOf, parseName } from "./attributes.js";
import type { StyleElement } from "./element.js";
import { tokensOf } from "./place.js";
import type { Ranked } from "./precedence.js";
import type { SpaceRule } from "./program.js";

/** Section 4.4: import precedence decides, then the more specific test, then the later one. */
export function readSpaceRules(declarations: readonly Ranked[]): SpaceRule[] {
  const rules = declarations.flatMap(({ element, precedence }) =>
    tokensOf(element.attribute("elements")).flatMap((token) =>
      element.recover(
        () => [{ test: nameTest(element, token), strip: element.xslt === "strip-space", precedence, element, token }],
        () => [],
      ),
    ),
  );
  const earlier = new Map<string, boolean>();
  for (const { test, strip, precedence, element, token } of rules) {
    const key = JSON.stringify([precedence, test.uri, test.local]);
    // XSLT 1.0 and 2.0 let the later one win.
    if (earlier.get(key) === !strip && !element.statics.dialect.compatible) {
      element.mistake("XTSE0270", `white space in "${token}" is both stripped and preserved. Remove one of the two.`);
    }
    earlier.set(key, strip);
  }
  if (!rules.some(({ strip }) => strip)) return [];
  return rules
    .sort((a, b) => a.precedence - b.precedence || specificity(a.test) - specificity(b.test))
    .reverse()
    .map(({ test, strip }) => ({ test, strip }));
}

/** A name or a wildcard. */
export function nameTest(
  element: StyleElement,
  token: string,
  defaultUri = element.statics.defaultElementNamespace,
): NodeTest {
  if (token.startsWith("Q{") && token.endsWith("}*")) {
    return { nodeKind: ELEMENT, uri: parseName(element, `${token.slice(0, -1)}any`).uri };
  }
  if (token === "*") return { nodeKind: ELEMENT };
  if (token.endsWith(":*") && isNCName(token.slice(0, -2))) {
    return { nodeKind: ELEMENT, uri: namespaceOf(element, token.slice(0, -2)) };
  }
  if (token.startsWith("*:") && isNCName(token.slice(2))) {
    element.reading.needsSaxon();
    return { nodeKind: ELEMENT, local: token.slice(2) };
  }
  const { local, uri, prefix } = parseName(element, token);
  const isBare = prefix === "" && !token.startsWith("Q{");
  return { nodeKind: ELEMENT, local, uri: isBare ? defaultUri : uri };
}

function specificity({ uri, local }: NodeTest): number {
  return Number(uri !== undefined) + Number(local !== undefined);
}
