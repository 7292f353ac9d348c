import type { Namespaces } from "../../../engine/xml/namespaces.js";
import { XSLT_NAMESPACE } from "../../../engine/xslt/modules.js";
import { FUNCTION_NAMESPACE, type FunctionName } from "./expressions.js";
import { escapeMarkup } from "./markup.js";

/** SaxonJS asks for text and for XML in one way, so text is asked for as `imago-text:ENCODING:URI`. */
export const TEXT_SCHEME = "imago-text:";

const textUri = (encoding: string) => `'${TEXT_SCHEME}' || encode-for-uri(${encoding}) || ':' || resolve-uri($a)`;
const textFunction = (name: string) => ({
  a: `$a ! ${name}(${textUri("'utf-8'")})`,
  "a b": `$a ! ${name}(${textUri("$b")})`,
});
const documents = (base: string) =>
  `($a ! resolve-uri(iri-to-uri(normalize-space(.)), (${base}, static-base-uri())[1]) ! replace(., '#.*', '')` +
  " [doc-available(.)] ! doc(.)) / .";

/** Our versions of standard functions: by name, then by the list of parameters. */
const REPLACEMENTS = new Map<string, Record<string, string>>([
  ["document", { a: documents(".[. instance of node()] ! base-uri(.)"), "a b": documents("base-uri($b[1])") }],
  // The collection finder gives URIs.
  ["collection", { a: "collection($a) ! doc(.)" }],
  ["uri-collection", { a: "collection($a) ! resolve-uri(.)" }],
  ["unparsed-text", textFunction("unparsed-text")],
  ["unparsed-text-lines", textFunction("unparsed-text-lines")],
  ["unparsed-text-available", textFunction("unparsed-text-available")],
  [
    "json-doc",
    {
      a: `$a ! parse-json(unparsed-text(${textUri("'utf-8'")}))`,
      "a b": `$a ! parse-json(unparsed-text(${textUri("'utf-8'")}), $b)`,
    },
  ],
]);

const NODE_SET_FUNCTIONS = new Map([
  ["http://exslt.org/common", "node-set"],
  ["http://xml.apache.org/xalan", "nodeset"],
  ["http://xml.apache.org/xslt", "nodeset"],
]);
const NODE_SET =
  '<xsl:sequence select="$a[. instance of node()]"/>' +
  '<xsl:for-each select="$a[not(. instance of node())]"><xsl:value-of select="."/></xsl:for-each>';

/** Collects the functions that a stylesheet needs of us, as a module for it to import. */
export class SupportModule {
  readonly #functions = new Map<string, string>();
  readonly #bases: string[] = [];

  /** The name of our version of a function, if we have one. Each static base URI has its own. */
  replace({ uri, local }: FunctionName, base: string): string | undefined {
    const bodies = uri === FUNCTION_NAMESPACE ? REPLACEMENTS.get(local) : undefined;
    if (!bodies) return undefined;
    if (!this.#bases.includes(base)) this.#bases.push(base);
    const name = `Q{urn:imago:${this.#bases.indexOf(base)}}${local}`;
    const definitions = Object.entries(bodies).map(([parameters, body]) =>
      define(name, parameters, `<xsl:sequence select="${escapeMarkup(body)}"/>`, base),
    );
    this.#functions.set(name, definitions.join(""));
    return name;
  }

  /** Adds the extension functions of these namespaces under their own names, where function-available() finds them. */
  offerExtensions(namespaces: Namespaces): void {
    for (const uri of namespaces.bindings.values()) {
      const local = NODE_SET_FUNCTIONS.get(uri);
      if (local) this.#functions.set(uri, define(`Q{${uri}}${local}`, "a", NODE_SET));
    }
  }

  toString(): string {
    const functions = [...this.#functions.values()].join("");
    return `<xsl:stylesheet version="3.0" xmlns:xsl="${XSLT_NAMESPACE}">${functions}</xsl:stylesheet>`;
  }
}

function define(name: string, parameters: string, body: string, base = ""): string {
  const declarations = parameters.split(" ").map((parameter) => `<xsl:param name="${parameter}"/>`);
  return `<xsl:function name="${name}" xml:base="${escapeMarkup(base)}">${declarations.join("")}${body}</xsl:function>`;
}
