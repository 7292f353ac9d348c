import { createRequire } from "node:module";

// The part of SaxonJS that we call. It ships no types.

/** A node of a compiled stylesheet (a Stylesheet Export File). */
export interface Sef {
  /** The kind of expression. */
  readonly N: string;
  /** The children. */
  readonly C?: readonly Sef[];
  readonly name?: string;
  readonly line?: string;
}

export interface DomNode {
  readonly nodeType: number;
  readonly nodeName: string;
  /** Of a processing instruction. */
  readonly target: string;
  readonly localName: string;
  readonly prefix: string | null;
  readonly namespaceURI: string | null;
  readonly nodeValue: string;
  readonly textContent: string;
  readonly firstChild: DomNode | null;
  readonly nextSibling: DomNode | null;
  readonly attributes: ArrayLike<Omit<DomNode, "nodeValue"> & { readonly value: string }>;
}

export interface SaxonError extends Error {
  readonly code?: string;
  readonly xsltLineNr?: string | number;
}

interface TransformOptions {
  stylesheetInternal: Sef;
  sourceText?: string;
  sourceNode?: DomNode;
  sourceBaseURI?: string;
  baseOutputURI: string;
  stylesheetParams: Record<string, unknown>;
  destination: "document";
  collectionFinder(uri: string): string[];
  deliverMessage(message: DomNode): void;
  deliverResultDocument(uri: URL | string): { destination: "document"; save(uri: string, result: DomNode): void };
}

/** Not documented, so the contract tests cover each member. */
export interface Platform {
  readFile: (uri: string) => string;
  resolveUri: (reference: string, base: string) => string;
}

interface SaxonJs {
  transform(options: TransformOptions, execution: "sync"): { principalResult?: DomNode | null };
  getPlatform(): Platform;
  setLogLevel(level: number): void;
  XError: new (message: string, code: string) => SaxonError;
  XPath: { evaluate(expression: string, context: null, options: { params: Record<string, string> }): DomNode };
  XS: { untypedAtomic: { fromString(value: string): unknown } };
}

const require = createRequire(import.meta.url);

/** Loads the package on first use. */
export function saxonJs(): SaxonJs {
  return require("saxon-js");
}

export function compilerCommand(): { readonly path: string; readonly version: string } {
  return { path: require.resolve("xslt3/xslt3.js"), version: require("saxon-js/package.json").version };
}
