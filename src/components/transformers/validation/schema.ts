import {
  type ErrorDetail,
  RelaxNGValidator,
  XmlBufferInputProvider,
  type XmlDocument,
  XmlLibError,
  XsdValidator,
  xmlCleanupInputProvider,
  xmlRegisterInputProvider,
} from "libxml2-wasm";
import { ImagoError } from "../../../base/errors.js";
import type { Context } from "../../../pipeline/context.js";
import { resolveUri } from "../../../base/uri.js";
import type { QName } from "../../../engine/xml/names.js";
import type { Namespaces } from "../../../engine/xml/namespaces.js";
import { rootElement } from "../../../engine/xml/node.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import { Relay } from "../../../engine/xml/relay.js";
import { serializeToString } from "../../../engine/xml/serialize/index.js";
import type { Tree } from "../../../engine/xml/tree.js";
import { faultsIn, parseCopy } from "./libxml2.js";

const XSD = "http://www.w3.org/2001/XMLSchema";
const RELAX_NG = "http://relaxng.org/ns/structure/1.0";
/** The attribute with which each language names another file. */
const REFERENCES = new Map([
  [XSD, "schemaLocation"],
  [RELAX_NG, "href"],
]);

export class Schema {
  /** With its document, into which it points. */
  readonly #compiled: { readonly validator: XsdValidator | RelaxNGValidator; readonly document: XmlDocument };

  constructor(document: XmlDocument, language: string) {
    const validator = language === XSD ? XsdValidator.fromDoc(document) : RelaxNGValidator.fromDoc(document);
    this.#compiled = { validator, document };
  }

  problemsOf(tree: Tree): ErrorDetail[] {
    let document: XmlDocument | undefined;
    try {
      document = parseCopy(Buffer.from(serializeToString((out) => tree.copy(0, out))));
      this.#compiled.validator.validate(document);
      return [];
    } catch (error) {
      return faultsIn(error, tree.facts.uri);
    } finally {
      document?.dispose();
    }
  }
}

/** libxml2 reads nothing itself: it gets copies of the schema's files, under made-up names. */
export async function loadSchema(src: string, grammar: string | undefined, context: Context): Promise<Schema> {
  const source = context.open(src);
  const principal = await source.tree();
  const language = grammar || (rootElement(principal)?.name.uri ?? "");
  if (!REFERENCES.has(language)) {
    const message = `the grammar "${language}" is not known. Use XML Schema, or RELAX NG in its XML syntax.`;
    throw new ImagoError("IMAGO_UNSUPPORTED", message, { uri: source.uri });
  }
  const uris = [source.uri];
  const copies: Record<string, Uint8Array> = {};
  for (const [index, uri] of uris.entries()) {
    const tree = index === 0 ? principal : await context.open(uri, uri).tree();
    const rename = (reference: string): string => {
      const target = resolveUri(reference, uri);
      if (!uris.includes(target)) uris.push(target);
      return copyName(uris.indexOf(target));
    };
    copies[copyName(index)] = Buffer.from(serializeToString((out) => tree.copy(0, new Renamer(out, rename))));
  }
  xmlRegisterInputProvider(new XmlBufferInputProvider(copies));
  try {
    return new Schema(parseCopy(copies[copyName(0)], copyName(0)), language);
  } catch (error) {
    if (!(error instanceof XmlLibError)) throw error;
    const uri = uris.find((_, index) => copyName(index) === error.details[0]?.file) ?? source.uri;
    throw new ImagoError("IMAGO_COMPONENT", `the schema is faulty: ${error.message.trim()}`, { uri });
  } finally {
    xmlCleanupInputProvider();
  }
}

function copyName(index: number): string {
  return `schema://copies/${index}`;
}

class Renamer extends Relay {
  readonly #rename: (reference: string) => string;
  #reference: string | undefined;

  constructor(out: Receiver, rename: (reference: string) => string) {
    super(out);
    this.#rename = rename;
  }

  override startElement(name: QName, namespaces?: Namespaces): void {
    this.#reference = REFERENCES.get(name.uri);
    super.startElement(name, namespaces);
  }

  override attribute(name: QName, value: string): void {
    super.attribute(name, name.lexical === this.#reference ? this.#rename(value.trim()) : value);
  }
}
