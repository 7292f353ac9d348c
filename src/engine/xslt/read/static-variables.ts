import { describePlace } from "../../../base/errors.js";
import type { QName } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { convertSequence } from "../../xpath/runtime/calls.js";
import { stringValueOf } from "../../xpath/runtime/items.js";
import { EMPTY, isAtomic, type Item, type Sequence, typeOf } from "../../xpath/values/items.js";
import { choiceIn, declaredName, flagIn, textIn, typeIn } from "./attributes.js";
import type { StyleElement } from "./element.js";
import type { Global } from "./program.js";
import { evaluateStatic } from "./static-expressions.js";

/** A stylesheet level: a module with all that it includes. Once it is complete, any other has higher precedence. */
export interface Level {
  isComplete: boolean;
}

interface Declared {
  readonly element: StyleElement;
  readonly level: Level;
  readonly value: Sequence;
}

/** The static variables and parameters of a package, as they are met in the order of its tree (section 9.6). */
export class StaticVariables {
  /** By fingerprint. It is replaced, never changed: an element sees only what was declared before it. */
  values: ReadonlyMap<number, Sequence> = new Map();
  readonly #declared = new Map<number, Declared>();

  declare(element: StyleElement, level: Level): void {
    const name = declaredName(element);
    const value = staticValue(element, name);
    element.reading.staticValues.set(element, value);
    const earlier = this.#declared.get(name.fingerprint);
    if (earlier && earlier.level !== level && !earlier.level.isComplete) return;
    if (earlier?.level.isComplete && (earlier.element.xslt !== element.xslt || !areIdentical(earlier.value, value))) {
      const other = describePlace(earlier.element.location);
      element.fail(
        "XTSE3450",
        `the static $${name.lexical} differs from the one at ${other}. Declare it before the import.`,
      );
    }
    this.#declared.set(name.fingerprint, { element, level, value });
    this.values = new Map(this.values).set(name.fingerprint, value);
  }
}

export function isStatic(element: StyleElement): boolean {
  return (element.xslt === "variable" || element.xslt === "param") && flagIn(element, "static");
}

/**
 * What a static declaration is while the stylesheet runs. Atomic values become a constant. Nodes and functions belong
 * to the reading, so each run computes its own, unless the caller gave them.
 */
export function asConstant(global: Global, element: StyleElement): Global {
  const value = element.reading.staticValues.get(element);
  if (!value) return global;
  const constant = { ...global, isParameter: false, required: false };
  if (value.every(isAtomic)) {
    const items = value.map((each) => ({ kind: "literal", value: each }) as const);
    const expr = items.length === 1 ? items[0] : ({ kind: "sequence", items } as const);
    return { ...constant, select: { expr, statics: global.statics, location: global.location } };
  }
  return suppliedTo(element, global.name) ? global : constant;
}

function suppliedTo({ xslt, reading }: StyleElement, { fingerprint }: QName): Sequence | undefined {
  if (xslt !== "param") return undefined;
  return [...reading.staticParameters].find(([name]) => name.fingerprint === fingerprint)?.[1];
}

function staticValue(element: StyleElement, name: QName): Sequence {
  const what = `the static $${name.lexical}`;
  if (element.content.length > 0) {
    element.fail(element.has("select") ? "XTSE0620" : "XTSE0010", `${what} cannot have content, only a select.`);
  }
  choiceIn(element, "visibility", ["private"]);
  const supplied = suppliedTo(element, name);
  if (supplied) return converted(supplied, element, "XTTE0590", `the value that was given for ${what}`);
  if (element.has("select")) {
    const value = evaluateStatic(textIn(element, "select"), element, element.scope);
    return converted(value, element, element.xslt === "param" ? "XTTE0600" : "XTTE0570", `the value of ${what}`);
  }
  if (element.xslt === "variable") element.fail("XTSE0010", `${what} needs a select.`);
  const occurs = typeIn(element)?.occurs;
  if (flagIn(element, "required") || occurs === "one" || occurs === "some") {
    element.fail("XTDE0050", `${what} needs a value when the stylesheet is compiled.`);
  }
  return occurs ? EMPTY : [""];
}

function converted(value: Sequence, element: StyleElement, errorCode: string, what: string): Sequence {
  const type = typeIn(element);
  return type ? element.attempt(() => convertSequence(value, type, { errorCode, what })) : value;
}

function areIdentical(these: Sequence, those: Sequence): boolean {
  return these.length === those.length && these.every((item, index) => isIdentical(item, those[index]));
}

function isIdentical(a: Item, b: Item): boolean {
  if (a instanceof XmlNode && b instanceof XmlNode) return a.is(b);
  return isAtomic(a) && isAtomic(b) && typeOf(a) === typeOf(b) && stringValueOf(a) === stringValueOf(b);
}
