import { ImagoError, type Location } from "../../../base/errors.js";
import { type QName, qname, XML_NAMESPACE } from "../../../engine/xml/names.js";
import type { XmlNode } from "../../../engine/xml/node.js";
import { ELEMENT, TEXT } from "../../../engine/xml/tree.js";
import type { Host } from "../../../engine/xslt/engine.js";
import {
  baseUriOf,
  isXslt,
  type Module,
  type Modules,
  referencesIn,
  XSLT_NAMESPACE,
} from "../../../engine/xslt/modules.js";
import { type Rename, renameInExpression, renameInTemplate } from "./expressions.js";
import { END_UNESCAPED, MarkupWriter, START_UNESCAPED } from "./markup.js";
import { checkElement } from "./sandbox.js";
import { isStaticAttribute, isYes, settleStatic } from "./static.js";
import { SupportModule } from "./support.js";

/** A stylesheet as plain files that name only each other. */
export interface Copies {
  /** The text of each file, by name. */
  readonly files: ReadonlyMap<string, string>;
  readonly principal: string;
  /** The original place for a line of the copies. Lines are numbered on from one file to the next. */
  readonly locate: (line: number) => Location;
}

/** Stands for a module that is missing, which is an error only if use-when keeps its import. */
export const MISSING_FILE = "missing.xsl";
const SUPPORT_FILE = "support.xsl";
const XML_BASE = qname("base", XML_NAMESPACE, "xml");

/** The attributes of XSLT elements that hold an expression or a pattern. Any other may be a value template. */
const EXPRESSION_ATTRIBUTES = new Set(
  (
    "select test match use count from value key initial-value for-each-item for-each-source " +
    "group-by group-adjacent group-starting-with group-ending-with"
  ).split(" "),
);
/** What is kept of the instructions about serialization, which is the serializer's business. */
const OUTPUT_ATTRIBUTES = new Set(["name", "href", "use-when"]);

export function copyModules(modules: Modules, host: Host): Copies {
  loadConditional(modules);
  const all = [...modules.byUri.values()];
  const shared: Shared = {
    // Line 1 holds no element, and the support module has no other line.
    places: [undefined, undefined],
    host,
    support: new SupportModule(),
    principal: modules.principal,
    fileOf: (module) => (module ? `module${all.indexOf(module)}.xsl` : MISSING_FILE),
  };
  const files = new Map(all.map((module) => [shared.fileOf(module), new ModuleCopier(module, shared).copy()]));
  files.set(SUPPORT_FILE, shared.support.toString());
  return {
    files,
    principal: shared.fileOf(modules.principal),
    locate: (line) => shared.places[line] ?? { uri: modules.principal.uri },
  };
}

/** SaxonJS decides on use-when by itself, so it gets every module that it may want. */
function loadConditional(modules: Modules): void {
  for (const module of modules.byUri.values()) {
    for (const element of referencesIn(module)) {
      const href = element.attribute("href");
      if (href === undefined || module.references.has(element.index)) continue;
      try {
        module.references.set(element.index, modules.load(href, baseUriOf(element, module), [], element));
      } catch (thrown) {
        if (!(thrown instanceof ImagoError && thrown.code === "IMAGO_XSLT_COMPILE")) throw thrown;
      }
    }
  }
}

interface Shared {
  /** By line. */
  readonly places: (Location | undefined)[];
  readonly host: Host;
  readonly support: SupportModule;
  readonly principal: Module;
  readonly fileOf: (module: Module | undefined) => string;
}

class ModuleCopier {
  readonly #out = new MarkupWriter();
  readonly #module: Module;
  readonly #shared: Shared;

  constructor(module: Module, shared: Shared) {
    this.#module = module;
    this.#shared = shared;
  }

  copy(): string {
    const { root, simplified } = this.#module;
    const earlierLines = "\n".repeat(this.#shared.places.length - 2);
    if (simplified) {
      this.#startOwn("stylesheet", root, { version: root.attribute("version", XSLT_NAMESPACE) ?? "" });
    } else {
      this.#start(root);
    }
    if (this.#module === this.#shared.principal) {
      this.#startOwn("import", root, { href: SUPPORT_FILE });
      this.#out.endElement();
    }
    if (simplified) this.#copySimplified(root);
    else for (const child of root.children()) this.#copyDeclaration(child);
    this.#out.endElement();
    return earlierLines + this.#out.markup;
  }

  /** XSLT 3.0, section 3.8. */
  #copySimplified(root: XmlNode): void {
    this.#startOwn("template", root, { match: "/" });
    this.#out.attribute(XML_BASE, this.#module.uri);
    this.#copyNode(root);
    this.#out.endElement();
  }

  #copyDeclaration(node: XmlNode): void {
    // Only document('') sees the author's own top-level elements, and it reads the original.
    if (node.kind === ELEMENT && node.name.uri !== XSLT_NAMESPACE) return;
    this.#copyNode(node);
  }

  #copyNode(node: XmlNode): void {
    if (node.kind === TEXT) this.#copyText(node);
    if (node.kind !== ELEMENT) return;
    const unescaped = writesUnescaped(node);
    if (unescaped) this.#mark(START_UNESCAPED, node);
    this.#start(node);
    for (const child of node.children()) this.#copyNode(child);
    this.#out.endElement();
    if (unescaped) this.#mark(END_UNESCAPED, node);
  }

  #copyText({ parent, stringValue }: XmlNode): void {
    const isTemplate = parent && stringValue.includes("{") && expandsText(parent);
    this.#out.text(isTemplate ? renameInTemplate(stringValue, parent.namespaces, this.#rename(parent)) : stringValue);
  }

  #start(element: XmlNode): void {
    checkElement(element);
    this.#shared.support.offerExtensions(element.namespaces);
    this.#shared.places.push(element.location);
    this.#out.startElement(element.name, element.namespaces);
    for (const { name, stringValue } of element.attributes()) {
      const value = this.#attributeValue(element, name, stringValue);
      if (value !== undefined) this.#out.attribute(name, value);
    }
    // The root and the imports keep the copy's base URI, by which the compiler finds the other copies.
    const { root, simplified } = this.#module;
    if (!simplified && element.parent?.is(root) && !isXslt(element, "import", "include")) {
      this.#out.attribute(XML_BASE, baseUriOf(element, this.#module));
    }
  }

  /** Undefined for an attribute that is left out. */
  #attributeValue(element: XmlNode, name: QName, value: string): string | undefined {
    const { root, references } = this.#module;
    const inXslt = element.name.uri === XSLT_NAMESPACE;
    if (inXslt && name === XML_BASE && (element.is(root) || element.parent?.is(root))) return undefined;
    if (isXslt(element, "output", "result-document") && !OUTPUT_ATTRIBUTES.has(name.lexical)) return undefined;
    if (isStaticAttribute(element, name)) {
      return settleStatic(element, name, value, baseUriOf(element, this.#module), this.#shared.host);
    }
    if (isXslt(element, "import", "include")) {
      if (name === XML_BASE) return undefined;
      return name.lexical === "href" ? this.#shared.fileOf(references.get(element.index)) : value;
    }
    if (inXslt && name.lexical === "disable-output-escaping") return undefined;
    const renameIn = inXslt && EXPRESSION_ATTRIBUTES.has(name.lexical) ? renameInExpression : renameInTemplate;
    return renameIn(value, element.namespaces, this.#rename(element));
  }

  #rename(element: XmlNode): Rename {
    return (name) => this.#shared.support.replace(name, baseUriOf(element, this.#module));
  }

  #mark(target: string, at: XmlNode): void {
    this.#startOwn("processing-instruction", at, { name: target });
    this.#out.endElement();
  }

  /** Starts an XSLT element that the original lacks. */
  #startOwn(local: string, at: XmlNode, attributes: Record<string, string>): void {
    const bindings = [...at.namespaces.bindings];
    const prefix = bindings.find(([, uri]) => uri === XSLT_NAMESPACE)?.[0] ?? "xsl";
    this.#shared.places.push(at.location);
    this.#out.startElement(qname(local, XSLT_NAMESPACE, prefix));
    for (const [name, value] of Object.entries(attributes)) this.#out.attribute(qname(name), value);
  }
}

/** Whether the instruction disables escaping where that has an effect: in the content of an element or document. */
function writesUnescaped(instruction: XmlNode): boolean {
  if (!isXslt(instruction, "text", "value-of") || !isYes(instruction.attribute("disable-output-escaping"))) {
    return false;
  }
  for (let outer = instruction.parent; outer?.name.uri === XSLT_NAMESPACE; outer = outer.parent) {
    if (isXslt(outer, "element", "copy", "document")) break;
    const makesString = isXslt(outer, "attribute", "comment", "processing-instruction", "namespace", "value-of");
    if (makesString || outer.attribute("as") !== undefined) return false;
  }
  return true;
}

function expandsText(element: XmlNode): boolean {
  const own = element.attribute("expand-text", element.name.uri === XSLT_NAMESPACE ? "" : XSLT_NAMESPACE);
  return own === undefined ? element.parent !== undefined && expandsText(element.parent) : isYes(own);
}
