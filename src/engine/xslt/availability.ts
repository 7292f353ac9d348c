import type { QName } from "../xml/names.js";
import { type DynamicContext, FN_NAMESPACE, type StaticContext } from "../xpath/context.js";
import { define, type FunctionDefinition } from "../xpath/functions/definition.js";
import { atomicTypeNamed, XS_NAMESPACE } from "../xpath/values/atomic-types.js";
import { XSLT_NAMESPACE } from "./modules.js";
import { isInstruction } from "./read/syntax.js";
import { resolveName } from "./runtime/names.js";

const PROPERTIES = new Map([
  ["vendor", "Imago"],
  ["product-name", "Imago"],
  ["is-schema-aware", "no"],
  ["supports-serialization", "yes"],
  ["supports-backwards-compatibility", "yes"],
  ["supports-namespace-axis", "yes"],
]);

const OTHER_TYPES = ["anyType", "anySimpleType", "untyped"];

/** The functions by which a stylesheet asks what the processor has (sections 16.6.5 and 18). */
export function availabilityFunctions(
  hasFunction: (dynamic: DynamicContext, name: QName, arity?: number) => boolean,
): FunctionDefinition[] {
  const options = { needs: ["static"] } as const;
  return [
    define(
      "function-available(xs:string [, int]) as xs:boolean",
      (dynamic: DynamicContext, statics: StaticContext, text: string, arity?: number) =>
        hasFunction(dynamic, resolveName(text, statics.namespaces, "XTDE1400", FN_NAMESPACE), arity),
      { needs: ["dynamic", "static"], steady: true },
    ),
    define(
      "element-available(xs:string) as xs:boolean",
      (statics: StaticContext, text: string) =>
        isInstruction(resolveName(text, statics.namespaces, "XTDE1440", statics.namespaces.defaultUri)),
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
  ];
}

function systemProperty(statics: StaticContext, text: string): string {
  const { uri, local } = resolveName(text, statics.namespaces, "XTDE1390");
  if (uri !== XSLT_NAMESPACE) return "";
  if (local === "version") return statics.dialect.version === 1 ? "1.0" : "2.0";
  return PROPERTIES.get(local) ?? "";
}
