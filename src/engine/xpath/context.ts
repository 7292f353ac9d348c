import type { Dialect } from "../dialect.js";
import type { EntityLoader } from "../xml/dtd/external.js";
import type { QName } from "../xml/names.js";
import type { Namespaces } from "../xml/namespaces.js";
import type { Tree } from "../xml/tree.js";
import type { DecimalFormat } from "./format/number-picture.js";
import type { Expr, SequenceType } from "./syntax/tree.js";
import type { Item, Sequence } from "./values/items.js";

export const FN_NAMESPACE = "http://www.w3.org/2005/xpath-functions";
export const CODEPOINT_COLLATION = `${FN_NAMESPACE}/collation/codepoint`;

/** What is known where an expression is written. Share one object among expressions where you can. */
export interface StaticContext {
  /** The default namespace among these is not used. */
  readonly namespaces: Namespaces;
  readonly defaultElementNamespace: string;
  readonly baseUri: string | undefined;
  readonly defaultCollation: string;
  readonly dialect: Dialect;
  /** Further names for collations, each with the URI that it stands for. */
  readonly collations?: ReadonlyMap<string, string>;
  /** Namespaces that stand for Java's classes or packages, each with the URI that would say so. */
  readonly javaNamespaces?: ReadonlyMap<string, string>;
  /** By name, without a prefix. NO_NAME replaces the default format. */
  readonly decimalFormats?: ReadonlyMap<QName, DecimalFormat>;
  /** Name tests ignore namespaces: `p:a` matches what a document writes so, and `a` matches with any prefix too. */
  readonly namesAsWritten?: boolean;
  readonly package?: PackageScope;
}

/** What names refer to in one package of a stylesheet. See xslt/packages/names.ts. */
export interface PackageScope {
  /** 0 for the top-level package. */
  readonly number: number;
  /** For each component's symbol, its name in the program. Empty if there is only one package. */
  readonly bindings: Map<string, QName>;
  /** What xsl:original stands for. It has no name if it is abstract. */
  readonly original?: { readonly symbol: string; readonly name: QName | undefined };
}

/** What a host may show beyond what has a URI. A site is shown none of it. */
export interface Grants {
  readonly environment?: ReadonlyMap<string, string>;
  /** The URI of the collection that is meant where none is named. */
  readonly defaultCollection?: string;
  /** For the DTD and the entities that the text given to fn:parse-xml refers to. */
  readonly loadEntity?: EntityLoader;
}

/** What an expression sees of the world while it runs. URIs are absolute, and a read that fails throws an ImagoError. */
export interface DynamicContext {
  /** The same tree for the same URI throughout one evaluation. `statics` tells whose rules strip it. */
  document(uri: string, statics?: StaticContext): Tree;
  /** What a resource says of its own encoding beats `encoding`. */
  text(uri: string, encoding?: string): string;
  /** The URIs of a collection's documents. */
  collection(uri: string): string[];
  /** Milliseconds since 1970, the same throughout one evaluation. Asking keeps the result out of the cache. */
  now(): number;
  /** For fn:trace. */
  message(text: string): void;
  /** For fn:generate-id, where ids are to be the same in every run. */
  numberOf?(tree: Tree): number;
  readonly grants?: Grants;
}

export interface DeclaredVariable {
  readonly name: QName;
  /** It decides the shape of the value: see typed/types.ts. */
  readonly type: SequenceType;
}

/** `values` are those of the declared variables. */
export type CompiledExpression = (
  dynamic: DynamicContext,
  values: readonly unknown[],
  item: Item | undefined,
  position: number,
  size: number,
) => Sequence;

/** Throws XPathError for a static error. */
export type Compiler = (
  expr: Expr,
  statics: StaticContext,
  variables: readonly DeclaredVariable[],
) => CompiledExpression;
