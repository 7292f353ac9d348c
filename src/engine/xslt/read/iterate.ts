import { expressionIn, flagIn } from "./attributes.js";
import { hasDefault, readBodyOrSelect, readParameters, readWithParams } from "./bindings.js";
import type { InstructionReaders } from "./constructors.js";
import type { Child, StyleElement } from "./element.js";
import type { Parameter } from "./instructions.js";

/** For each instruction in a tail position of an xsl:iterate, the parameters of that loop. */
const loops = new WeakMap<StyleElement, readonly Parameter[]>();

/** XSLT 3.0, section 7.2. */
export const ITERATION: InstructionReaders = {
  iterate(element, readBody) {
    const [declarations, rest] = element.leading("param");
    const parameters = readParameters(declarations, readBody);
    declarations.forEach((declaration, at) => checkParameter(declaration, parameters[at]));
    const [first] = rest;
    const completion = typeof first === "object" && first.xslt === "on-completion" ? first.check() : undefined;
    const content = rest.filter((child) => child !== completion);
    for (const tail of tailsOf(content)) loops.set(tail, parameters);
    return {
      kind: "iterate",
      ...element.placed,
      select: expressionIn(element, "select"),
      parameters,
      completion: completion ? readBodyOrSelect(completion, readBody, "XTSE3125") : [],
      body: readBody(element, content),
    };
  },

  "next-iteration"(element, readBody) {
    const declared = loopOf(element);
    const parameters = readWithParams(element.parts("with-param"), readBody);
    for (const { name, tunnel } of parameters) {
      if (tunnel) element.fail("XTSE0020", `${element.name.lexical} cannot pass a tunnel parameter.`);
      if (!declared.some((each) => each.name.fingerprint === name.fingerprint)) {
        element.fail("XTSE3130", `the xsl:iterate declares no parameter $${name.lexical}.`);
      }
    }
    return { kind: "next-iteration", ...element.placed, parameters };
  },

  break(element, readBody) {
    loopOf(element);
    return { kind: "break", ...element.placed, body: readBodyOrSelect(element, readBody, "XTSE3125") };
  },
};

function checkParameter(element: StyleElement, { name, as, required, tunnel }: Parameter): void {
  if (tunnel || flagIn(element, "static")) {
    element.fail("XTSE0020", "a parameter of xsl:iterate can be neither static nor a tunnel parameter.");
  }
  if (required || (!hasDefault(element) && (as?.occurs === "one" || as?.occurs === "some"))) {
    element.fail("XTSE3520", `$${name.lexical} needs a value for the first iteration.`);
  }
}

function loopOf(element: StyleElement): readonly Parameter[] {
  const parameters = loops.get(element);
  if (parameters) return parameters;
  const { lexical } = element.name;
  for (let outer = element.parent; outer; outer = outer.parent) {
    if (outer.name.local === "iterate" && outer.name.uri === element.name.uri) {
      element.fail("XTSE3120", `${lexical} must be the last thing that the body of its xsl:iterate does.`);
    }
  }
  return element.fail("XTSE0010", `${lexical} can only stand in an xsl:iterate.`);
}

/** The instructions in a tail position. */
function tailsOf(content: readonly Child[]): StyleElement[] {
  const last = content.findLast((child) => typeof child === "string" || !["fallback", "catch"].includes(child.xslt));
  if (typeof last !== "object") return [];
  const tailsIn = (...parts: string[]): StyleElement[] =>
    last.content.flatMap((part) =>
      typeof part === "object" && parts.includes(part.xslt) ? tailsOf(part.content) : [],
    );
  switch (last.xslt) {
    case "if":
      return tailsOf(last.content);
    case "choose":
      return tailsIn("when", "otherwise");
    case "try":
      return [...tailsOf(last.content), ...tailsIn("catch")];
    default:
      return [last];
  }
}
