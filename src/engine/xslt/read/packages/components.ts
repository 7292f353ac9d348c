import { NO_NAME, type QName } from "../../../xml/names.js";
import { choiceIn, flagIn, nameIn } from "../attributes.js";
import type { StyleElement } from "../element.js";
import { type ComponentKind, symbolOf } from "./names.js";

// The named components of packages (XSLT 3.0, 3.5.3).

export const VISIBILITIES = ["public", "private", "final", "abstract"] as const;
export type Visibility = (typeof VISIBILITIES)[number] | "hidden";

export interface Component {
  readonly kind: ComponentKind;
  readonly name: QName;
  readonly arity: number | undefined;
  readonly symbol: string;
  /** The number of its package. */
  readonly declaredIn: number;
  /** Its declaration. For a mode without one, an element that names it. */
  readonly element: StyleElement;
  /** What the declaration says. */
  readonly declared: Visibility | undefined;
  /** Each use of a package is read anew, so there is at most one. */
  overriddenBy?: Component;
}

/** A component as one package has it. */
export interface Held {
  readonly component: Component;
  readonly visibility: Visibility;
  /** Its visibility is stated, and no default. */
  readonly isExposed?: boolean;
}

const KINDS: Readonly<Record<string, ComponentKind | undefined>> = {
  template: "template",
  function: "function",
  "attribute-set": "attribute-set",
  variable: "variable",
  param: "variable",
  mode: "mode",
};

/** What a top-level element declares, if it is a component. */
export function componentOf(element: StyleElement): Component | undefined {
  const kind = KINDS[element.xslt];
  if (!kind) return undefined;
  const declared = declaredVisibility(element);
  if (kind === "template" && !element.has("name")) {
    return declared && element.fail("XTSE0500", "a template without a name cannot have a visibility.");
  }
  const name = element.has("name") ? nameIn(element, "name") : NO_NAME;
  if (name === NO_NAME && declared && declared !== "private") {
    element.fail("XTSE0020", `the unnamed mode is private, and cannot be ${declared}.`);
  }
  const arity = kind === "function" ? element.leading("param")[0].length : undefined;
  const declaredIn = element.reading.package.number;
  return { kind, name, arity, symbol: symbolOf(kind, name, arity), declaredIn, element, declared };
}

export function describe({ kind, name, arity }: Component): string {
  return `the ${kind.replace("-", " ")} ${name.lexical}${arity === undefined ? "" : `#${arity}`}`;
}

/** Neither xsl:expose nor xsl:accept changes the visibility of these. */
export function isParameter({ element }: Component): boolean {
  return element.xslt === "param";
}

/** The element and all below it. */
export function* elementsIn(element: StyleElement): Generator<StyleElement> {
  yield element;
  for (const child of element.content) if (typeof child !== "string") yield* elementsIn(child);
}

function declaredVisibility(element: StyleElement): Visibility | undefined {
  const { xslt, name } = element;
  const isStatic = flagIn(element, "static");
  if (xslt === "param") return isStatic ? "private" : "public";
  const choices = xslt === "mode" ? VISIBILITIES.filter((each) => each !== "abstract") : VISIBILITIES;
  const visibility = choiceIn(element, "visibility", isStatic ? ["private"] : choices);
  if (visibility === "abstract" && hasImplementation(element)) {
    element.fail("XTSE0010", `an abstract ${name.lexical} declares only a signature, and cannot have a body.`);
  }
  return visibility;
}

function hasImplementation(element: StyleElement): boolean {
  return (
    element.has("select") ||
    element.has("use-attribute-sets") ||
    element.content.some((child) => typeof child === "string" || !["param", "context-item"].includes(child.xslt))
  );
}
