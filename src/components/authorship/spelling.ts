import { ATTRIBUTE, ELEMENT, TEXT, type Tree } from "../../engine/xml/tree.js";
import { XmlNode } from "../../engine/xml/node.js";
import { folded } from "./client-text.js";

const XSLT = "http://www.w3.org/1999/XSL/Transform";
/** From an opening brace to the closing one or, failing that, to the end; or a last sign that a brace may follow. */
const EXPRESSION = /[$#]\{(?:\\.|[^\\}])*(\})?|[$#]$/gs;
const STRING_LITERAL = /'([^']*)'|"([^"]*)"/g;
/** In an attribute value template: a doubled brace, or an XPath expression. */
const TEMPLATE_SYNTAX = /\{\{|\}\}|\{((?:'[^']*'|"[^"]*"|[^}])*)\}/g;
/** No XML text holds it. */
const HOLE = "\0";

/** What a file writes into an element or attribute. */
export interface Filling {
  /** The text at the start, and at the end. */
  readonly lead: string;
  readonly tail: string;
  /** Whether other text may come between. If not, `lead` and `tail` are both all of it. */
  readonly isOpen: boolean;
}

/** The name of the attribute, or of the element that holds the text. */
export function placeOf(node: XmlNode): string {
  const element = node.parent?.name.local ?? "";
  return node.kind === ATTRIBUTE ? `${element}/@${node.name.local}` : element;
}

function literalsIn(xpath: string): string[] {
  return [...xpath.matchAll(STRING_LITERAL)].map((match) => match[1] ?? match[2]);
}

/** The expressions that one of the site's files writes out, and where. */
export class Spelling {
  readonly whole: Set<string> = new Set();
  /** The starts of those that a stylesheet goes on to complete, such as `${user.` */
  readonly begun: Set<string> = new Set();
  /** By place. Those of `xsl:attribute` are under `/@name`, as they may land on any element. */
  readonly fillings: Map<string, Filling[]> = new Map();
  readonly #content: Tree | string;

  constructor(content: Tree | string) {
    this.#content = content;
    if (typeof content === "string") {
      // It may be a script, which joins its strings.
      for (const text of [content, ...literalsIn(content)]) this.#note(text);
      return;
    }
    const isStylesheet = content.scopes.some(({ bindings }) => [...bindings.values()].includes(XSLT));
    for (let index = 0; index < content.size; index++) {
      const node = new XmlNode(content, index);
      if (node.kind === TEXT) this.#note(node.stringValue);
      else if (node.kind === ELEMENT) this.#readElement(node);
      else if (node.kind === ATTRIBUTE) this.#readAttribute(node, isStylesheet);
    }
  }

  /** `phrase` is folded. */
  includes(phrase: string): boolean {
    const content = this.#content;
    const texts = typeof content === "string" ? [content] : [content.text, content.values];
    return texts.some((text) => folded(text).includes(phrase));
  }

  #readElement(element: XmlNode): void {
    const { uri, local } = element.name;
    if (uri === XSLT && local !== "attribute" && local !== "element") return;
    const name = uri === XSLT ? (element.attribute("name") ?? "").replace(/.*:/, "") : local;
    const isText = ({ kind, name }: XmlNode) => kind === TEXT || (name.uri === XSLT && name.local === "text");
    const pieces = element.children().map((child) => (isText(child) ? child.stringValue : HOLE));
    // An empty element may be there for a stylesheet to fill.
    this.#fill(uri === XSLT && local === "attribute" ? `/@${name}` : name, pieces.join("") || HOLE);
  }

  #readAttribute(attribute: XmlNode, isInStylesheet: boolean): void {
    const value = attribute.stringValue;
    if (attribute.parent?.name.uri === XSLT) {
      for (const literal of literalsIn(value)) this.#note(literal);
      return;
    }
    const expand = (syntax: string, xpath: string | undefined): string => {
      for (const literal of literalsIn(xpath ?? "")) this.#note(literal);
      return xpath === undefined ? syntax[0] : HOLE;
    };
    const text = isInStylesheet ? value.replace(TEMPLATE_SYNTAX, expand) : value;
    for (const run of text.split(HOLE)) this.#note(run);
    this.#fill(placeOf(attribute), text);
  }

  #note(text: string): void {
    for (const [expression, end] of text.matchAll(EXPRESSION)) (end ? this.whole : this.begun).add(expression);
  }

  #fill(place: string, text: string): void {
    const runs = text.split(HOLE);
    const [lead, tail] = [runs[0], runs[runs.length - 1]].map((run) => (run.includes("{") ? run : ""));
    const isOpen = runs.length > 1;
    if (!isOpen && lead === "") return;
    const fillings = this.fillings.get(place) ?? [];
    const last = fillings.at(-1);
    if (last?.lead !== lead || last.tail !== tail || last.isOpen !== isOpen) fillings.push({ lead, tail, isOpen });
    this.fillings.set(place, fillings);
  }
}
