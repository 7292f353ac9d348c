import type { XmlNode } from "../../components/custom/api.js";

// The types of imago/xslt. docs/library.md describes them.

/** XML as text or bytes, the `file:` URL of a document, or a node. */
export type Input = string | Uint8Array | URL | XmlNode;

/** What XPath gives. */
export type Value =
  string | number | bigint | boolean | null | XmlNode | Value[] | Map<Value, Value> | { [key: string]: Value };

/** By name: `local`, `Q{uri}local` or, with a prefix that is declared, `prefix:local`. */
export type Bindings = Readonly<Record<string, unknown>>;

interface Reading {
  /** Paths or `file:` URLs. The default is those in XML_CATALOG_FILES, or else /etc/xml/catalog. */
  readonly catalogs?: readonly (string | URL)[];
}

interface Reporting {
  /** Gets the text of xsl:message and trace(). The default writes to standard error. */
  readonly onMessage?: (text: string) => void;
}

export interface CompileOptions extends Reading, Reporting {
  /** Sets static parameters, and the others wherever a transformation does not. */
  readonly parameters?: Bindings;
  /** The path or URL that a stylesheet given as text has. The default lies in the current folder. */
  readonly base?: string | URL;
}

export interface TransformOptions extends Reporting {
  readonly parameters?: Bindings;
  /** The template to call first. */
  readonly template?: string;
  /** Checks xsl:assert, which is otherwise passed over. */
  readonly assert?: boolean;
  /** The mode to start in. */
  readonly mode?: string;
  /** The path or URL that a document given as text or bytes has. Without it, none of its DTDs or entities is read. */
  readonly base?: string | URL;
  /** The path or URL that the result is meant for. The default is the current folder. Nothing is written. */
  readonly output?: string | URL;
}

export interface EvaluateOptions extends Reading, Reporting {
  readonly variables?: Bindings;
  /** By prefix. The empty one is for the names of elements. */
  readonly namespaces?: Readonly<Record<string, string>>;
}

export interface Result {
  /** The output method, such as "html". */
  readonly method: string;
  /** Serialized as xsl:output says. */
  text(): string;
  /** The same, in its encoding. */
  bytes(): Uint8Array;
  /** A document node, or the items themselves where no tree is built, as for the method "json". */
  values(): Value[];
}

export interface Transformation extends Result {
  /** What xsl:result-document made, by absolute URI. */
  readonly documents: ReadonlyMap<string, Result>;
}

export interface Stylesheet {
  /** With no document, it starts at xsl:initial-template. */
  transform(document?: Input, options?: TransformOptions): Transformation;
}
