import { isNCName } from "../../../xml/names.js";
import type { NodeTest } from "../../../xpath/syntax/tree.js";
import { choiceIn, parseName } from "../attributes.js";
import type { StyleElement } from "../element.js";
import { tokensOf } from "../place.js";
import { type Component, describe, type Held, isParameter, VISIBILITIES, type Visibility } from "./components.js";
import { COMPONENT_KINDS, type ComponentKind } from "./names.js";

// xsl:expose and xsl:accept (XSLT 3.0, 3.5.3.1 and 3.5.3.2).

/** One token of the names of an xsl:expose or xsl:accept. */
export interface Selector extends Pick<NodeTest, "uri" | "local"> {
  readonly element: StyleElement;
  readonly token: string;
  readonly kind: ComponentKind | "*";
  readonly arity: number | undefined;
  readonly visibility: Visibility;
}

/** What each visibility may be reduced to. */
const REDUCTIONS: Readonly<Record<Visibility, readonly Visibility[]>> = {
  public: ["public", "final", "private", "hidden"],
  final: ["final", "private", "hidden"],
  private: ["private"],
  abstract: ["abstract", "hidden"],
  hidden: [],
};

/** The weakest first: a name beats a wildcard, and of equals the later wins. */
export function readSelectors(elements: readonly StyleElement[]): Selector[] {
  return elements
    .flatMap((element) => tokensOf(element.attribute("names")).map((token) => readSelector(element, token)))
    .sort((a, b) => specificity(a) - specificity(b));
}

export function selects({ kind, uri, local, arity }: Selector, component: Component): boolean {
  const { name } = component;
  return (
    (kind === "*" || kind === component.kind) &&
    (uri ?? name.uri) === name.uri &&
    (local ?? name.local) === name.local &&
    (arity === component.arity || (arity === undefined && (uri === undefined || local === undefined))) &&
    name.local !== "" &&
    !isParameter(component)
  );
}

export function isExplicit(selector: Selector): boolean {
  return specificity(selector) === 2;
}

export function checkSelected(selectors: readonly Selector[], components: readonly Component[], code: string): void {
  const idle = selectors.find((each) => isExplicit(each) && !components.some((component) => selects(each, component)));
  if (!idle) return;
  const hint = idle.kind === "function" && idle.arity === undefined ? ` Give its arity, as in ${idle.token}#1.` : "";
  idle.element.fail(code, `the package has no ${idle.kind} named ${idle.token}.${hint}`);
}

/** The visibility of a component in the package that declares it. Undefined where nothing says. */
export function exposedVisibility(component: Component, selectors: readonly Selector[]): Visibility | undefined {
  const { declared } = component;
  const selector = selectors.findLast((each) => selects(each, component));
  if (!selector || (declared && !isExplicit(selector))) return declared;
  const { element, visibility } = selector;
  if (declared && !REDUCTIONS[declared].includes(visibility)) {
    element.fail(
      "XTSE3010",
      `${describe(component)} is declared ${declared}, so it cannot be exposed as ${visibility}.`,
    );
  }
  if (!declared && visibility === "abstract") {
    element.fail("XTSE3025", `only its own declaration can make ${describe(component)} abstract.`);
  }
  return visibility;
}

/** The visibility, in the using package, of what the used package holds. */
export function acceptedVisibility({ component, visibility }: Held, selectors: readonly Selector[]): Visibility {
  if (isParameter(component) && visibility === "public") return "public";
  const fits = (selector: Selector): boolean =>
    visibility !== "private" && REDUCTIONS[visibility].includes(selector.visibility);
  const selector = selectors.findLast((each) => selects(each, component) && (isExplicit(each) || fits(each)));
  if (!selector) return visibility === "public" || visibility === "final" ? "private" : "hidden";
  if (fits(selector)) return selector.visibility;
  const message = `${describe(component)} is ${visibility}, so it cannot be accepted as ${selector.visibility}.`;
  return selector.element.fail("XTSE3040", message);
}

function readSelector(element: StyleElement, token: string): Selector {
  const isAccept = element.xslt === "accept";
  const kind = choiceIn(element, "component", [...COMPONENT_KINDS, "*"]) ?? "*";
  const visibility = choiceIn<Visibility>(element, "visibility", isAccept ? [...VISIBILITIES, "hidden"] : VISIBILITIES);
  const [, name, arity] = /^(.+)#(\d+)$/.exec(token) ?? [token, token];
  const selector: Selector = {
    element,
    token,
    kind,
    ...namesOf(element, name),
    arity: arity === undefined ? undefined : Number(arity),
    visibility: visibility ?? "private",
  };
  if (kind === "*" && isExplicit(selector)) {
    element.fail(isAccept ? "XTSE3032" : "XTSE3022", `component="*" goes only with wildcards, and not with ${token}.`);
  }
  return selector;
}

function namesOf(element: StyleElement, token: string): Pick<Selector, "uri" | "local"> {
  if (token === "*") return {};
  if (token.startsWith("*:") && isNCName(token.slice(2))) return { local: token.slice(2) };
  const [, uri, prefix] = /^(?:Q\{([^{}]*)\}|(.+):)\*$/.exec(token) ?? [];
  if (uri !== undefined) return { uri };
  if (prefix !== undefined) {
    return {
      uri: element.namespaces.uriOf(prefix) ?? element.fail("XTSE0020", `the prefix "${prefix}" is not declared.`),
    };
  }
  const name = parseName(element, token);
  return { uri: name.uri, local: name.local };
}

function specificity({ uri, local }: Selector): number {
  return Number(uri !== undefined) + Number(local !== undefined);
}
