import { LRUCache } from "lru-cache";
import { resolveUri } from "../../../base/uri.js";
import { STANDARD } from "../../dialect.js";
import type { QName } from "../../xml/names.js";
import type { XmlNode } from "../../xml/node.js";
import type { CompiledExpression, StaticContext } from "../../xpath/context.js";
import { fail, XPathError } from "../../xpath/error.js";
import { parseXPath } from "../../xpath/syntax/parser.js";
import { EMPTY, type Item, type Sequence } from "../../xpath/values/items.js";
import { MapItem } from "../../xpath/values/maps.js";
import { QNameValue } from "../../xpath/values/qnames.js";
import { ANY_SEQUENCE } from "../../xpath/values/sequence-types.js";
import { YES_OR_NO } from "../output.js";
import type { Transformation } from "./transformation.js";

// xsl:evaluate (XSLT 3.0, 10.4).

export interface TargetSite {
  readonly statics: StaticContext;
  /** Of its xsl:with-param elements. */
  readonly names: readonly QName[];
}

/** The attributes and parameters, evaluated. */
interface Target {
  readonly xpath: string;
  readonly baseUri?: string;
  readonly schemaAware?: string;
  readonly contextItem?: Item;
  readonly namespaceContext?: XmlNode;
  readonly withParams?: Sequence;
  readonly values: readonly Sequence[];
}

/** Bounded, since the text may come from a request. Sizes are in characters. */
const KEPT = { max: 1000, maxSize: 200_000, sizeCalculation: (_: unknown, key: string) => key.length };
const compiledAt = new WeakMap<TargetSite, LRUCache<string, CompiledExpression>>();

export function evaluateTarget(t: Transformation, site: TargetSite, target: Target): Sequence {
  const { xpath, baseUri, schemaAware, contextItem, namespaceContext, withParams, values } = target;
  if (schemaAware !== undefined && !YES_OR_NO.includes(schemaAware.trim())) {
    fail("XTDE0030", `schema-aware is "${schemaAware}", but must be "yes" or "no".`);
  }
  // Of two variables with one name, the later hides the earlier.
  const further = withParams ? parametersIn(withParams) : EMPTY;
  const names = further.map(([name]) => name);
  const bindings = namespaceContext && [...namespaceContext.namespaces.bindings];
  const key = JSON.stringify([xpath, baseUri, bindings, names.map(({ fingerprint }) => fingerprint)]);
  const known = compiledAt.get(site) ?? new LRUCache<string, CompiledExpression>(KEPT);
  const compiled = known.get(key) ?? compile(t, xpath, staticsOf(site, target), [...site.names, ...names]);
  compiledAt.set(site, known.set(key, compiled));
  return compiled(t, [...values, ...further.map(([, value]) => value)], contextItem, 1, 1);
}

function parametersIn(given: Sequence): (readonly [QName, Sequence])[] {
  const refuse = (): never =>
    fail("XTTE3165", "the with-params of xsl:evaluate must be one map, whose keys are QNames.");
  const [map] = given;
  if (given.length !== 1 || !(map instanceof MapItem)) return refuse();
  return map.entries().map(({ key, value }) => (key instanceof QNameValue ? [key.name, value] : refuse()));
}

function staticsOf({ statics }: TargetSite, { baseUri, namespaceContext }: Target): StaticContext {
  const namespaces = namespaceContext?.namespaces;
  return {
    ...statics,
    ...(namespaces && { namespaces, defaultElementNamespace: namespaces.defaultUri }),
    ...(baseUri !== undefined && { baseUri: resolveUri(baseUri.trim(), statics.baseUri ?? "") }),
    dialect: STANDARD,
  };
}

function compile(
  t: Transformation,
  xpath: string,
  statics: StaticContext,
  names: readonly QName[],
): CompiledExpression {
  const variables = names.map((name) => ({ name, type: ANY_SEQUENCE }));
  try {
    return t.executable.compileTarget(parseXPath(xpath, statics), statics, variables);
  } catch (thrown) {
    if (!(thrown instanceof XPathError)) throw thrown;
    // Type errors keep their codes, and so does a parameter that was not given.
    const isInvalid = thrown.code.startsWith("XPST") && thrown.code !== "XPST0008";
    return fail(isInvalid ? "XTDE3160" : thrown.code, `xsl:evaluate cannot use "${xpath}": ${thrown.message}`);
  }
}
