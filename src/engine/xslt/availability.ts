import { manifest } from "../../base/manifest.js";
import type { Dialect } from "../dialect.js";
import { type QName, qname } from "../xml/names.js";
import { type DynamicContext, FN_NAMESPACE, type StaticContext } from "../xpath/context.js";
import { define, type FunctionDefinition } from "../xpath/functions/definition.js";
import { resolveName } from "../xpath/names.js";
import { atomicTypeNamed, XS_NAMESPACE } from "../xpath/values/atomic-types.js";
import { QNameValue } from "../xpath/values/qnames.js";
import { XSLT_NAMESPACE } from "./modules.js";
import { isFunctionOf3 } from "./read/dialect.js";
import { extensionNamed, syntaxOf } from "./read/syntax.js";

export const PROPERTIES: ReadonlyMap<string, string> = new Map([
  ["version", "3.0"],
  ["vendor", "Imago"],
  ["vendor-url", ""],
  ["product-name", "Imago"],
  ["product-version", manifest.version],
  ["is-schema-aware", "no"],
  ["supports-serialization", "yes"],
  ["supports-backwards-compatibility", "yes"],
  ["supports-namespace-axis", "yes"],
  ["supports-streaming", "no"],
  ["supports-dynamic-evaluation", "yes"],
  ["supports-higher-order-functions", "yes"],
  ["xpath-version", "3.1"],
  ["xsd-version", "1.1"],
]);

const PROPERTIES_OF_3 =
  /^(?:supports-(?:streaming|dynamic-evaluation|higher-order-functions)|xpath-version|xsd-version)$/;

const OTHER_TYPES = ["anyType", "anySimpleType", "untyped", "numeric", "error", "ENTITIES", "IDREFS", "NMTOKENS"];

/** The functions by which a stylesheet asks what the processor has (sections 20.4 and 24). */
export function availabilityFunctions(
  hasFunction: (dynamic: DynamicContext, name: QName, arity: number | undefined, statics: StaticContext) => boolean,
): FunctionDefinition[] {
  const options = { needs: ["static"] } as const;
  return [
    define(
      "function-available(xs:string [, int]) as xs:boolean",
      (dynamic: DynamicContext, statics: StaticContext, text: string, arity?: number) => {
        const name = resolveName(text, statics.namespaces, "XTDE1400", FN_NAMESPACE);
        return hasFunction(dynamic, name, arity, statics) && (statics.dialect.version === 3 || !isFunctionOf3(name));
      },
      { needs: ["dynamic", "static"], steady: true },
    ),
    define(
      "element-available(xs:string) as xs:boolean",
      (statics: StaticContext, text: string) =>
        isAvailable(resolveName(text, statics.namespaces, "XTDE1440", statics.namespaces.defaultUri), statics.dialect),
      options,
    ),
    define(
      "type-available(xs:string) as xs:boolean",
      (statics: StaticContext, text: string) => {
        const name = resolveName(text, statics.namespaces, "XTDE1428", statics.defaultElementNamespace);
        return name.uri === XS_NAMESPACE && (OTHER_TYPES.includes(name.local) || !!atomicTypeNamed(name.local));
      },
      options,
    ),
    define("system-property(xs:string) as xs:string", systemProperty, options),
    define("available-system-properties() as xs:QName*", () =>
      [...PROPERTIES.keys()].map((local) => new QNameValue(qname(local, XSLT_NAMESPACE, "xsl"))),
    ),
  ];
}

/** XSLT 3.0 counts all its elements; before it, only instructions counted. */
function isAvailable(name: QName, { version }: Dialect): boolean {
  const syntax = syntaxOf(name);
  if (!syntax) return extensionNamed(name) !== undefined;
  return version === 3 ? name.local !== "import-schema" : syntax.role === "instruction" && syntax.since < 3;
}

function systemProperty(statics: StaticContext, text: string): string {
  const { uri, local } = resolveName(text, statics.namespaces, "XTDE1390");
  if (uri !== XSLT_NAMESPACE) return "";
  if (statics.dialect.version === 1 && local === "version") return "1.0";
  if (statics.dialect.version === 1 && PROPERTIES_OF_3.test(local)) return "";
  return PROPERTIES.get(local) ?? "";
}
