import type { Dialect } from "../dialect.js";
import type { Namespaces } from "../xml/namespaces.js";
import type { Tree } from "../xml/tree.js";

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
  /** Name tests ignore namespaces: `p:a` matches what a document writes so, and `a` matches with any prefix too. */
  readonly namesAsWritten?: boolean;
}

/** What an expression sees of the world while it runs. URIs are absolute, and a read that fails throws an ImagoError. */
export interface DynamicContext {
  /** The same tree for the same URI throughout one evaluation. */
  document(uri: string): Tree;
  /** The URIs of a collection's documents. */
  collection(uri: string): string[];
  /** Milliseconds since 1970, the same throughout one evaluation. Asking keeps the result out of the cache. */
  now(): number;
  /** For fn:trace. */
  message(text: string): void;
}
