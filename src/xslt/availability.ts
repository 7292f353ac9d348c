import { isNCName, type QName, qname } from "../xml/names.js";
import { FN_NAMESPACE, type StaticContext } from "../xpath/context.js";
import { fail } from "../xpath/error.js";
import { define, type FunctionDefinition } from "../xpath/functions/definition.js";
import { atomicTypeNamed, XS_NAMESPACE } from "../xpath/values/atomic-types.js";
import { XSLT_NAMESPACE } from "./modules.js";
import { isInstruction } from "./read/syntax.js";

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
export function availabilityFunctions(hasFunction: (name: QName, arity?: number) => boolean): FunctionDefinition[] {
  const options = { needs: ["static"] } as const;
  return [
    define(
      "function-available(xs:string [, int]) as xs:boolean",
      (statics: StaticContext, text: string, arity?: number) =>
        hasFunction(resolve(text, statics, FN_NAMESPACE, "XTDE1400"), arity),
      options,
    ),
    define(
      "element-available(xs:string) as xs:boolean",
      (statics: StaticContext, text: string) =>
        isInstruction(resolve(text, statics, statics.namespaces.defaultUri, "XTDE1440")),
      options,
    ),
    define(
      "type-available(xs:string) as xs:boolean",
      (statics: StaticContext, text: string) => {
        const name = resolve(text, statics, statics.defaultElementNamespace, "XTDE1428");
        return name.uri === XS_NAMESPACE && (OTHER_TYPES.includes(name.local) || !!atomicTypeNamed(name.local));
      },
      options,
    ),
    define("system-property(xs:string) as xs:string", systemProperty, options),
  ];
}

function systemProperty(statics: StaticContext, text: string): string {
  const { uri, local } = resolve(text, statics, "", "XTDE1390");
  if (uri !== XSLT_NAMESPACE) return "";
  if (local === "version") return statics.mode === "1.0" ? "1.0" : "2.0";
  return PROPERTIES.get(local) ?? "";
}

function resolve(text: string, { namespaces }: StaticContext, defaultUri: string, code: string): QName {
  const parts = text.trim().split(":");
  if (parts.length > 2 || !parts.every(isNCName)) fail(code, `"${text}" is not a valid name.`);
  if (parts.length === 1) return qname(parts[0], defaultUri);
  const [prefix, local] = parts;
  return qname(local, namespaces.uriOf(prefix) ?? fail(code, `the prefix "${prefix}" is not declared.`), prefix);
}
