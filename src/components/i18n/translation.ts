import { ImagoError } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import type { Namespaces } from "../../engine/xml/namespaces.js";
import { XmlNode } from "../../engine/xml/node.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { ELEMENT, TEXT, type Tree } from "../../engine/xml/tree.js";
import { toTree, type XmlWriter } from "../../engine/xml/xml.js";
import type { Catalogues } from "./catalogues.js";
import { formatDate, isDateType } from "./dates.js";
import type { Locale } from "../../engine/text/locale.js";
import { formatLocalNumber } from "./numbers.js";
import { PlaceFiller } from "./places.js";

const NAMESPACES = ["http://apache.org/cocoon/i18n/2.1", "http://apache.org/cocoon/i18n/2.0"];

interface Settings {
  readonly locale: Locale;
  readonly catalogues: Catalogues;
  readonly untranslated: string | undefined;
  readonly context: Context;
}

/** Gives a tree and not a writer, so that every catalogue has been read when the step ends. */
export function translate(input: Tree, settings: Settings): Tree {
  const { doctype, uri } = input.facts;
  return toTree((out) => {
    if (doctype) out.doctype(doctype);
    new Translation(settings).content(new XmlNode(input), out);
  }, uri);
}

class Translation {
  readonly #settings: Settings;
  readonly #scopes = new Map<Namespaces, Namespaces>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  content(parent: XmlNode, out: Receiver): void {
    for (const node of parent.children()) {
      if (node.kind !== ELEMENT) node.copyTo(out);
      else if (NAMESPACES.includes(node.name.uri)) this.#instruction(node, out);
      else this.#element(node, out);
    }
  }

  #instruction(element: XmlNode, out: Receiver): void {
    const { local } = element.name;
    if (local === "text") this.#message(element)(new PlaceFiller(out));
    else if (local === "translate") this.#translate(element, out);
    else if (local === "choose") this.#choose(element, out);
    else if (local === "param") throw misplaced(element, "translate");
    else if (local === "when" || local === "otherwise") throw misplaced(element, "choose");
    else if (isDateType(local)) out.text(this.#format(element, local));
    else if (local === "number") out.text(this.#format(element, element.attribute("type") ?? local));
    else if (local !== "if" || this.#isForLocale(element)) this.content(element, out);
  }

  /** The message for an i18n:text, with its places still open. */
  #message(text: XmlNode, isInTranslate = false): XmlWriter {
    const { catalogues, untranslated } = this.#settings;
    const id = text.attribute("catalogue") ?? i18nAttribute(text, "catalogue");
    const key = text.attribute("key") ?? i18nAttribute(text, "key");
    let message = key === undefined ? undefined : catalogues.find(key, id);
    if (key === undefined || isInTranslate) message ??= catalogues.find(this.#plainText(text), id);
    if (!message && key !== undefined && untranslated !== undefined && text.children().length === 0) {
      return (out) => out.text(untranslated);
    }
    if (message) return contentOf(message);
    return (out) => this.content(text, out);
  }

  /** The last i18n:text is the pattern, with any text that follows it; without one, the element's own text is. */
  #translate(element: XmlNode, out: Receiver): void {
    const parameters = new Map<string, XmlWriter>();
    let pattern: XmlWriter[] = [];
    let unnamed = 0;
    const read = (parent: XmlNode): void => {
      for (const node of parent.children()) {
        if (node.kind === TEXT) pattern.push((to) => node.copyTo(to));
        else if (isInstruction(node, "text")) pattern = [this.#message(node, true)];
        else if (isInstruction(node, "param")) {
          parameters.set(node.attribute("name") ?? String(unnamed++), (to) => this.#parameter(node, to));
        } else if (node.kind === ELEMENT) read(node);
      }
    };
    read(element);
    const filler = new PlaceFiller(out, parameters);
    for (const write of pattern) write(filler);
  }

  #parameter(parameter: XmlNode, out: Receiver): void {
    const type = parameter.attribute("type");
    if (type === undefined || type === "string") this.content(parameter, out);
    else out.text(this.#format(parameter, type));
  }

  #choose(element: XmlNode, out: Receiver): void {
    const branch = element
      .elements()
      .find((each) => isInstruction(each, "otherwise") || (isInstruction(each, "when") && this.#isForLocale(each)));
    if (branch) this.content(branch, out);
  }

  #isForLocale(branch: XmlNode): boolean {
    const wanted = branch.attribute("locale");
    const { spellings } = this.#settings.locale;
    if (wanted !== undefined) return wanted === "*" || spellings.some((name) => name.startsWith(wanted));
    throw new ImagoError("IMAGO_COMPONENT", `<${branch.name.lexical}> needs a locale attribute.`, branch.location);
  }

  #format(element: XmlNode, type: string): string {
    const { locale, context } = this.#settings;
    const value = element.attribute("value") ?? (element.stringValue.trim() || undefined);
    if (!isDateType(type)) return value === undefined ? "" : formatLocalNumber(value, type, element, locale);
    if (value === undefined) context.uncacheable(`<${element.name.lexical}> shows the present time`);
    return formatDate(value, type, element, locale);
  }

  #element(element: XmlNode, out: Receiver): void {
    const keys = i18nAttribute(element, "attr")?.split(/\s+/);
    const expressions = i18nAttribute(element, "expr")?.split(/\s+/);
    out.startElement(element.name, this.#withoutI18n(element.namespaces));
    for (const { name, stringValue } of element.attributes()) {
      if (NAMESPACES.includes(name.uri) && (name.local === "attr" || name.local === "expr")) continue;
      const value = keys?.includes(name.lexical) ? this.#attributeText(stringValue) : stringValue;
      out.attribute(name, expressions?.includes(name.lexical) ? this.#evaluate(value) : value);
    }
    this.content(element, out);
    out.endElement();
  }

  /** `reference` is `key` or `catalogue:key`. */
  #attributeText(reference: string): string {
    const { catalogues, untranslated } = this.#settings;
    const colon = reference.indexOf(":");
    const message = catalogues.find(reference.slice(colon + 1), colon < 0 ? undefined : reference.slice(0, colon));
    return message ? textOf(contentOf(message)) : (untranslated ?? reference);
  }

  #evaluate(expression: string): string {
    return expression.replace(/\\([{}])|\{([^{}]*)\}/g, (_, escaped: string | undefined, reference: string) => {
      return escaped ?? this.#attributeText(reference);
    });
  }

  #plainText(text: XmlNode): string {
    return textOf((out) => this.content(text, out));
  }

  #withoutI18n(namespaces: Namespaces): Namespaces {
    let kept = this.#scopes.get(namespaces);
    if (kept) return kept;
    kept = namespaces;
    for (const [prefix, uri] of namespaces.bindings) {
      if (NAMESPACES.includes(uri)) kept = kept.bind(prefix, "");
    }
    this.#scopes.set(namespaces, kept);
    return kept;
  }
}

/** A message is not translated again, so it cannot lead back to itself. */
function contentOf(message: XmlNode): XmlWriter {
  return (out) => {
    for (const node of message.children()) node.copyTo(out);
  };
}

/** A message without its markup and its places. */
function textOf(message: XmlWriter): string {
  let text = "";
  const add = (piece: string): void => void (text += piece);
  const skip = (): void => {};
  const markup = { doctype: skip, startElement: skip, attribute: skip, endElement: skip };
  message(new PlaceFiller({ ...markup, text: add, rawText: add, comment: skip, processingInstruction: skip }));
  return text;
}

function isInstruction({ kind, name }: XmlNode, local: string): boolean {
  return kind === ELEMENT && name.local === local && NAMESPACES.includes(name.uri);
}

function i18nAttribute(element: XmlNode, local: string): string | undefined {
  return element.attribute(local, NAMESPACES[0]) ?? element.attribute(local, NAMESPACES[1]);
}

function misplaced(element: XmlNode, parent: string): ImagoError {
  return new ImagoError("IMAGO_COMPONENT", `<${element.name.lexical}> belongs in <i18n:${parent}>.`, element.location);
}
