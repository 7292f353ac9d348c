import type { Location } from "../../base/errors.js";
import { isRemote } from "../../base/uri.js";
import type { QName } from "../../engine/xml/names.js";
import type { XmlNode } from "../../engine/xml/node.js";
import { ELEMENT, TEXT } from "../../engine/xml/tree.js";
import { FN_NAMESPACE } from "../../engine/xpath/context.js";
import type { Expr } from "../../engine/xpath/syntax/tree.js";
import { declarationsOf, isXslt, type Module, type Modules, referencesIn } from "../../engine/xslt/modules.js";
import { blanksIn, knownStart, newBlank } from "./blanks.js";
import { callsIn, elementsFrom, expressionsOf, parsed, TEMPLATE_PART } from "./stylesheet-expressions.js";

// This reads the stylesheet's own elements, and not the compiler's tree, so that it works for one that does not compile.

const READERS = /^(?:document|doc|json-doc|doc-available|unparsed-text(?:-lines|-available)?)$/;
/** The start of their result is that of their first argument, as far as a host goes. */
const KEEP_START = /^(?:string|data|anyURI|normalize-space|iri-to-uri|escape-html-uri|resolve-uri|replace|translate)$/;
const MOST_CHOICES = 64;
const LONGEST_START = 500;
const BLANK = newBlank();
const UNKNOWN = [BLANK];

/** How a text may start. Each ends with a blank, unless it is the whole text. */
type Starts = readonly string[];

export interface UrlRead {
  /** With a blank where the rest is not known. */
  readonly url: string;
  readonly location: Location;
}

/** The URLs that a stylesheet may read, as far as its text and the sitemap's `parameters` tell. */
export function urlsReadBy(modules: Modules, parameters: Readonly<Record<string, string | undefined>>): UrlRead[] {
  return new UrlFinder(modules, parameters).reads();
}

class UrlFinder {
  readonly #parameters: Readonly<Record<string, string | undefined>>;
  readonly #elements: XmlNode[];
  /** Those of higher import precedence first. */
  readonly #declarations: XmlNode[];
  readonly #known = new Map<string, Starts>();

  constructor({ principal, byUri }: Modules, parameters: Readonly<Record<string, string | undefined>>) {
    const modules = [...new Set([...byPrecedence(principal), ...byUri.values()])];
    this.#parameters = parameters;
    this.#elements = modules.flatMap(({ root }) => elementsFrom(root));
    this.#declarations = modules.flatMap(declarationsOf);
  }

  reads(): UrlRead[] {
    const calls = this.#calls(/doc|unparsed-text/, ({ uri, local }) => uri === FN_NAMESPACE && READERS.test(local));
    const documents = this.#elements.filter((each) => isXslt(each, "source-document"));
    return [
      ...calls.map(({ args, element }) => ({ element, starts: this.#ofExpression(args[0], element) })),
      ...documents.map((element) => ({ element, starts: this.#ofTemplate(element.attribute("href") ?? "", element) })),
    ].flatMap(({ element, starts }) => starts.filter(isRemote).map((url) => ({ url, location: element.location })));
  }

  /** `hint` spares the parsing of most expressions. */
  #calls(hint: RegExp, isWanted: (name: QName) => boolean): { args: readonly Expr[]; element: XmlNode }[] {
    return this.#elements.flatMap((element) =>
      expressionsOf(element)
        .filter((text) => hint.test(text))
        .flatMap((text) => callsIn(parsed(text, element)))
        .filter(({ name }) => isWanted(name))
        .map(({ args }) => ({ args, element })),
    );
  }

  #ofExpression(expr: Expr | undefined, at: XmlNode): Starts {
    const of = (inner: Expr | undefined): Starts => this.#ofExpression(inner, at);
    switch (expr?.kind) {
      case "literal":
        return [String(expr.value)];
      case "variable":
        return this.#ofVariable(expr.name.local, at);
      case "if":
        return either([of(expr.whenTrue), of(expr.whenFalse)]);
      case "sequence":
        return either(expr.items.map(of));
      case "filter":
        return of(expr.base);
      case "cast":
        return of(expr.operand);
      case "call": {
        const { name, args } = expr;
        const own = this.#declared(name.local, "function");
        if (own && name.uri !== FN_NAMESPACE) return this.#ofElement(own);
        if (name.local === "concat") return joined(args.map(of));
        if (name.local === "string-join" && args[0]?.kind === "sequence") {
          const separator = args[1] ? of(args[1]) : [""];
          return joined(args[0].items.flatMap((item) => [separator, of(item)]).slice(1));
        }
        if (name.local === "resolve-uri" && args[1]) return either([of(args[0]), of(args[1])]);
        return KEEP_START.test(name.local) ? of(args[0]) : UNKNOWN;
      }
      default:
        return UNKNOWN;
    }
  }

  #ofTemplate(text: string, at: XmlNode): Starts {
    const parts = [...text.matchAll(TEMPLATE_PART)];
    return joined(parts.map(([part, inner]) => (inner ? this.#ofExpression(parsed(inner, at), at) : [part])));
  }

  #ofVariable(name: string, at: XmlNode): Starts {
    const declaration = localVariable(name, at) ?? this.#declared(name, "variable", "param");
    return declaration ? this.#ofElement(declaration) : UNKNOWN;
  }

  #declared(name: string | undefined, ...kinds: string[]): XmlNode | undefined {
    return this.#declarations.find((each) => isXslt(each, ...kinds) && nameOf(each) === name);
  }

  /** The value of a variable, a parameter, a template or a function. */
  #ofElement(element: XmlNode): Starts {
    const key = `${element.location.uri} ${element.index}`;
    const known = this.#known.get(key);
    if (known) return known;
    // For one that refers to itself.
    this.#known.set(key, UNKNOWN);
    const starts = isXslt(element, "param") ? this.#ofParameter(element) : this.#ofValue(element);
    this.#known.set(key, starts);
    return starts;
  }

  /** All that any caller passes. */
  #ofParameter(parameter: XmlNode): Starts {
    const name = nameOf(parameter) ?? "";
    const owner = parameter.parent as XmlNode;
    if (isXslt(owner, "function")) {
      const place = owner.elements("param").findIndex((each) => each.is(parameter));
      const calls = this.#calls(/:/, ({ uri, local }) => uri !== FN_NAMESPACE && local === nameOf(owner));
      return either(calls.map(({ args, element }) => this.#ofExpression(args[place], element)));
    }
    if (!isXslt(owner, "template")) {
      const given = this.#parameters[name];
      return given === undefined ? this.#ofValue(parameter) : joined([[given]]);
    }
    const reaches = (call: XmlNode): boolean =>
      parameter.attribute("tunnel") === "yes" ||
      (isXslt(call, "call-template") ? nameOf(call) === nameOf(owner) : owner.attribute("match") !== undefined);
    const passed = this.#elements.filter(
      (each) => isXslt(each, "with-param") && nameOf(each) === name && reaches(each.parent as XmlNode),
    );
    return either([this.#ofValue(parameter), ...passed.map((each) => this.#ofElement(each))]);
  }

  #ofValue(element: XmlNode): Starts {
    const select = element.attribute("select");
    if (select !== undefined) return this.#ofExpression(parsed(select, element), element);
    return joined(element.children().map((child) => this.#ofInstruction(child)));
  }

  #ofInstruction(node: XmlNode): Starts {
    if (node.kind === TEXT) return [node.stringValue.trim()];
    if (node.kind !== ELEMENT || isXslt(node, "variable", "param", "message")) return [""];
    if (isXslt(node, "text", "value-of", "sequence", "copy-of")) return this.#ofValue(node);
    if (isXslt(node, "if")) return either([this.#ofValue(node), [""]]);
    if (isXslt(node, "choose")) return either(node.elements().map((branch) => this.#ofValue(branch)));
    const template = isXslt(node, "call-template") && this.#declared(nameOf(node), "template");
    return template ? this.#ofElement(template) : UNKNOWN;
  }
}

function either(choices: readonly Starts[]): Starts {
  const all = [...new Set(choices.flat())];
  // Where some must go, URLs stay.
  return all.length === 0
    ? UNKNOWN
    : all.sort((a, b) => Number(isRemote(b)) - Number(isRemote(a))).slice(0, MOST_CHOICES);
}

function joined(parts: readonly Starts[]): Starts {
  const cut = (text: string): string =>
    blanksIn(text).length > 0 || text.length > LONGEST_START ? knownStart(text).slice(0, LONGEST_START) + BLANK : text;
  return parts.reduce(
    (starts, part) => either(part.map((next) => starts.map((start) => cut((start + next).trimStart())))),
    [""],
  );
}

function byPrecedence(module: Module): Module[] {
  const references = referencesIn(module).reverse();
  return [
    module,
    ...references.flatMap(({ index }) => [module.references.get(index) ?? []].flat().flatMap(byPrecedence)),
  ];
}

/** Without its prefix. */
function nameOf(element: XmlNode): string | undefined {
  return element.attribute("name")?.trim().replace(/.*:/, "");
}

function localVariable(name: string, at: XmlNode): XmlNode | undefined {
  const { parent } = at;
  if (!parent || isXslt(parent, "stylesheet", "transform", "package")) return undefined;
  const declares = (each: XmlNode): boolean => isXslt(each, "variable", "param") && nameOf(each) === name;
  return parent.elements().findLast((each) => each.index < at.index && declares(each)) ?? localVariable(name, parent);
}
