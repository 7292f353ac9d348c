import { ImagoError } from "../../../base/errors.js";
import { rootElement, type XmlNode } from "../../../engine/xml/node.js";
import type { Tree } from "../../../engine/xml/tree.js";
import { fault, requiredAttribute } from "../instruction.js";

/** Without a namespace it matches in any. */
interface ElementTest {
  readonly local: string | undefined;
  readonly namespace: string | undefined;
}

export interface Rules extends ElementTest {
  /** A page ends with this many elements, or once it has more than this many characters. */
  readonly elements: number;
  readonly characters: number;
  readonly unitLinks: number;
  readonly rangeLinks: readonly number[];
}

export interface Pagesheet {
  readonly rulesFor: (page: number) => Rules;
  readonly groups: readonly (ElementTest & { readonly name: string })[];
}

export function matches({ local, namespace }: ElementTest, { name }: XmlNode): boolean {
  return name.local === local && (namespace ?? name.uri) === name.uri;
}

export function readPagesheet(tree: Tree): Pagesheet {
  const root = rootElement(tree);
  const byPage = new Map(
    root?.elements("rules").map((each) => [each.attribute("page") ? numberIn(each, "page") : 0, readRules(each)]),
  );
  const general = byPage.get(0);
  if (!root || !general) {
    throw new ImagoError("IMAGO_COMPONENT", "a pagesheet needs a rules element without a page.", tree.location(0));
  }
  const groups = root.elements("items").flatMap((items) => items.elements("group"));
  return {
    rulesFor: (page) => byPage.get(page) ?? general,
    groups: groups.map((group) => ({
      name: requiredAttribute(group, "name"),
      local: requiredAttribute(group, "element"),
      namespace: group.attribute("namespace"),
    })),
  };
}

function readRules(rules: XmlNode): Rules {
  const kinds = ["count element", "count chars", "link unit", "link range"];
  const kindOf = (rule: XmlNode) => `${rule.name.local} ${rule.attribute("type")}`;
  const unknown = rules.elements().find((rule) => !kinds.includes(kindOf(rule)));
  if (unknown) throw fault(unknown, "must be a count of type element or chars, or a link of type unit or range.");
  const numbers = (kind: string, attribute = "num") =>
    rules.elements().flatMap((rule) => (kindOf(rule) === kind ? [numberIn(rule, attribute)] : []));
  const counted = rules.elements("count").at(-1);
  return {
    local: counted?.attribute("name"),
    namespace: counted?.attribute("namespace"),
    elements: numbers("count element").at(-1) || Infinity,
    characters: numbers("count chars").at(-1) || Infinity,
    unitLinks: numbers("link unit").at(-1) ?? 0,
    rangeLinks: numbers("link range", "value").filter((range) => range > 0),
  };
}

function numberIn(element: XmlNode, name: string): number {
  const text = requiredAttribute(element, name).trim();
  if (!/^\d+$/.test(text)) throw fault(element, `needs a whole number in ${name}, not "${text}".`);
  return Number(text);
}
