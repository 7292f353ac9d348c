// The three classes of Cocoon's serializers block.
import { setting } from "../../config/configuration.js";
import { defineSerializer } from "../../pipeline/component.js";
import type { Step } from "../../pipeline/plan.js";
import { type QName, qname, XHTML_NAMESPACE } from "../../engine/xml/names.js";
import type { Namespaces } from "../../engine/xml/namespaces.js";
import type { Doctype, Receiver } from "../../engine/xml/receiver.js";
import { Relay } from "../../engine/xml/relay.js";
import { serializeXml } from "../../engine/xml/serialize/index.js";
import { toTree, writeXml, type Xml, type XmlWriter } from "../../engine/xml/xml.js";
import { readFormat, type TextFormat } from "./output-options.js";

const PACKAGE = "org.apache.cocoon.components.serializers";

const doctype = (publicId?: string, systemId?: string): Doctype => ({ name: "html", publicId, systemId });
const xhtml = (variant: string): Doctype =>
  doctype(
    `-//W3C//DTD XHTML 1.0 ${variant}//EN`,
    `http://www.w3.org/TR/xhtml1/DTD/xhtml1-${variant.toLowerCase()}.dtd`,
  );

/** By the value of doctype-default. The first is for any other value. */
type Doctypes = ReadonlyMap<string, Doctype | undefined>;

const XHTML_DOCTYPES: Doctypes = new Map([
  ["loose", xhtml("Transitional")],
  ["strict", xhtml("Strict")],
  ["frameset", xhtml("Frameset")],
  ["xhtml5", doctype()],
  ["none", undefined],
]);

const HTML_DOCTYPES: Doctypes = new Map([
  ["compatible", doctype("-//W3C//DTD HTML 4.01 Transitional//EN")],
  ["loose", doctype("-//W3C//DTD HTML 4.01 Transitional//EN", "http://www.w3.org/TR/html4/loose.dtd")],
  ["strict", doctype("-//W3C//DTD HTML 4.01//EN", "http://www.w3.org/TR/html4/strict.dtd")],
  ["frameset", doctype("-//W3C//DTD HTML 4.01 Frameset//EN", "http://www.w3.org/TR/html4/frameset.dtd")],
  ["none", undefined],
]);

export const blockXmlSerializer = defineSerializer({
  name: "exml",
  javaClasses: [`${PACKAGE}.XMLSerializer`],
  serialize(input, step) {
    const { options, contentType } = blockFormat(step, "text/xml");
    return { body: serializeXml(input, options), contentType };
  },
});

export const blockXhtmlSerializer = defineSerializer({
  name: "exhtml",
  javaClasses: [`${PACKAGE}.XHTMLSerializer`],
  serialize(input, step) {
    const { options, contentType } = blockFormat(step, "text/html");
    const tree = toTree(input);
    const page = asPage(tree, tree.facts.doctype ?? defaultDoctype(step, XHTML_DOCTYPES), XHTML_NAMESPACE);
    const literalScripts = !options.mediaType?.endsWith("xml");
    return { body: serializeXml(page, { ...options, method: "xhtml", literalScripts }), contentType };
  },
});

export const blockHtmlSerializer = defineSerializer({
  name: "ehtml",
  javaClasses: [`${PACKAGE}.HTMLSerializer`],
  serialize(input, step) {
    const { options, contentType } = blockFormat(step, "text/html");
    const tree = toTree(input);
    const own = tree.facts.doctype;
    const page = asPage(tree, own ? htmlCounterpart(own) : defaultDoctype(step, HTML_DOCTYPES), "");
    return { body: serializeXml(page, { ...options, method: "html" }), contentType };
  },
});

/** Here `indent` is a number of spaces, and the settings for a DOCTYPE or CDATA sections mean nothing. */
function blockFormat(step: Step, defaultType: string): TextFormat {
  const { options, contentType } = readFormat(step, defaultType);
  const { encoding, mediaType, omitXmlDeclaration, substitutes } = options;
  const indent = Number(setting(step.declaration.configuration, "indent")) > 0;
  return {
    contentType,
    options: { encoding, mediaType, omitXmlDeclaration, substitutes, indent, escapeUriAttributes: false },
  };
}

function defaultDoctype(step: Step, doctypes: Doctypes): Doctype | undefined {
  const word = setting(step.declaration.configuration, "doctype-default")?.toLowerCase() ?? "";
  return doctypes.has(word) ? doctypes.get(word) : [...doctypes.values()][0];
}

function htmlCounterpart(own: Doctype): Doctype {
  const word = ["loose", "strict", "frameset"].find((each) => XHTML_DOCTYPES.get(each)?.publicId === own.publicId);
  return HTML_DOCTYPES.get(word ?? "") ?? own;
}

function asPage(xml: Xml, chosen: Doctype | undefined, namespace: string): XmlWriter {
  return (out) => {
    if (chosen) out.doctype(chosen);
    writeXml(xml, new PageElements(out, namespace));
  };
}

/** Moves HTML's elements to one namespace, and holds back the source's DOCTYPE. */
class PageElements extends Relay {
  readonly #namespace: string;

  constructor(out: Receiver, namespace: string) {
    super(out);
    this.#namespace = namespace;
  }

  override doctype(): void {}

  override startElement(name: QName, namespaces?: Namespaces): void {
    if (name.uri !== "" && name.uri !== XHTML_NAMESPACE) super.startElement(name, namespaces);
    else if (this.#namespace === "") super.startElement(qname(name.local));
    else super.startElement(qname(name.local, this.#namespace), namespaces);
  }
}
