import { isDeepStrictEqual } from "node:util";
import { NO_NAME, qname } from "../../../xml/names.js";
import { parseSequenceType } from "../../../xpath/syntax/parser.js";
import { XSLT_NAMESPACE } from "../../modules.js";
import { YES } from "../../output.js";
import { flagIn, nameIn, textIn } from "../attributes.js";
import { StyleElement } from "../element.js";
import { trim } from "../place.js";
import { type Component, componentOf, describe, elementsIn, type Held } from "./components.js";
import { modesNamedBy } from "./modes.js";
import { nameInPackage, symbolOf } from "./names.js";

// xsl:override (XSLT 3.0, 3.5.3.3, 3.5.3.4 and 3.5.4).

const ORIGINAL = qname("original", XSLT_NAMESPACE);

/** A child of xsl:override. One that is only a template rule is no component. */
export interface Override {
  readonly element: StyleElement;
  readonly component: Component | undefined;
}

/** `offered` is what the used package holds, by symbol. Its components are told what overrides them. */
export function readOverrides(override: StyleElement, offered: ReadonlyMap<string, Held>): Override[] {
  return override.parts("template", "function", "variable", "param", "attribute-set").map((element) => {
    if (element.xslt === "template" && element.has("match")) checkRule(element, offered);
    const component = componentOf(element);
    if (!component) return { element, component };
    const held = offered.get(component.symbol);
    if (!held) return element.fail("XTSE3058", `the used package does not have ${describe(component)}.`);
    if (held.visibility !== "public" && held.visibility !== "abstract") {
      element.fail("XTSE3060", `${describe(component)} is ${held.visibility}, so it cannot be overridden.`);
    }
    const difference = differenceOf(element, held.component.element);
    if (difference) element.fail("XTSE3070", `${describe(component)} differs from what it overrides in ${difference}.`);
    held.component.overriddenBy = { ...component, element: seeingOriginal(element, override, held) };
    return { element: held.component.overriddenBy.element, component: held.component.overriddenBy };
  });
}

/** The same element, in which xsl:original stands for what it overrides. */
function seeingOriginal(element: StyleElement, { scope, reading }: StyleElement, held: Held): StyleElement {
  const { kind, name, arity, declaredIn } = held.component;
  const original = {
    symbol: symbolOf(kind, ORIGINAL, arity),
    name: held.visibility === "abstract" ? undefined : nameInPackage(declaredIn, name),
  };
  return new StyleElement(element, {
    ...scope,
    statics: { ...scope.statics, package: { ...reading.package, original } },
  });
}

function checkRule(rule: StyleElement, offered: ReadonlyMap<string, Held>): void {
  const modes = modesNamedBy(rule);
  if (modes.length === 0 || modes.includes(NO_NAME)) {
    rule.fail("XTSE3440", "a template rule in xsl:override must be in named modes of the used package.");
  }
  const closed = modes.find((mode) => offered.get(symbolOf("mode", mode))?.visibility !== "public");
  if (closed) rule.fail("XTSE3060", `the used package has no public mode named ${closed.lexical} to add a rule to.`);
  const call = [...elementsIn(rule)].find(({ xslt }) => xslt === "apply-imports");
  call?.fail("XTSE3460", "xsl:apply-imports cannot stand in xsl:override. Use xsl:next-match.");
}

/** What makes two signatures incompatible, if anything does. */
function differenceOf(own: StyleElement, other: StyleElement): string | false {
  if (own.xslt === "attribute-set") return flagIn(other, "streamable") && !flagIn(own, "streamable") && "streamable";
  // A variable that leaves its type out takes that of the original.
  const isUntyped = (own.xslt === "variable" || own.xslt === "param") && !own.has("as");
  if (!isUntyped && !haveSameType(own, other)) return "its type";
  if (own.xslt === "function") return functionDifference(own, other);
  return own.xslt === "template" && templateDifference(own, other);
}

function functionDifference(own: StyleElement, other: StyleElement): string | false {
  const originals = partsOf(other, "param");
  const odd = partsOf(own, "param").find((parameter, index) => !haveSameType(parameter, originals[index]));
  if (odd) return `the type of $${textIn(odd, "name")}`;
  return determinismOf(own) !== determinismOf(other) && "new-each-time";
}

function determinismOf(element: StyleElement): boolean | "maybe" {
  const value = trim(element.attribute("new-each-time") ?? "yes");
  return value === "maybe" ? value : YES.includes(value);
}

function templateDifference(own: StyleElement, other: StyleElement): string | false {
  const [ours, theirs] = [own, other].map(
    (template) => new Map(partsOf(template, "param").map((each) => [nameIn(each, "name").fingerprint, each])),
  );
  for (const [name, parameter] of new Map([...ours, ...theirs])) {
    if (!parametersAgree(ours.get(name), theirs.get(name))) return `the parameter $${textIn(parameter, "name")}`;
  }
  const [one, another] = [own, other].map((template) => {
    const [item] = partsOf(template, "context-item");
    const type = parseSequenceType(item?.attribute("as") ?? "item()", (item ?? template).statics);
    return { type, use: trim(item?.attribute("use") ?? "optional") };
  });
  return !isDeepStrictEqual(one, another) && "xsl:context-item";
}

function parametersAgree(own: StyleElement | undefined, other: StyleElement | undefined): boolean {
  if (!other) return !own || !flagIn(own, "required");
  const isTunnel = flagIn(other, "tunnel");
  if (!own) return isTunnel;
  const needsAsMuch = isTunnel || flagIn(own, "required") === flagIn(other, "required");
  return flagIn(own, "tunnel") === isTunnel && needsAsMuch && haveSameType(own, other);
}

function haveSameType(...elements: [StyleElement, StyleElement]): boolean {
  const [one, other] = elements.map((each) => {
    return each.attempt(() => parseSequenceType(each.attribute("as") ?? "item()*", each.statics));
  });
  return isDeepStrictEqual(one, other);
}

function partsOf({ content }: StyleElement, local: string): StyleElement[] {
  return content.flatMap((child) => (typeof child !== "string" && child.xslt === local ? child : []));
}
