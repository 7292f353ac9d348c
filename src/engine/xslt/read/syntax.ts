import type { QName } from "../../xml/names.js";
import { XSLT_NAMESPACE } from "../modules.js";
import { OUTPUT_PARAMETERS } from "../output.js";

/** The version of XSLT that brought an element or attribute. */
export type Since = 1 | 2 | 3;

/** Where an element may stand. A part belongs to a particular parent. */
type Role = "declaration" | "instruction" | "part";

export interface Syntax {
  readonly role: Role;
  readonly since: Since;
  readonly attributes: ReadonlyMap<string, Since>;
  readonly required: readonly string[];
  readonly empty: boolean;
}

/** A name that ends in "!" is required. `added` lists the attributes that XSLT 1.0, 2.0 and 3.0 each brought. */
function syntax(role: Role, since: Since, ...added: string[]): Syntax {
  const attributes = new Map<string, Since>();
  const required: string[] = [];
  added.forEach((names, index) => {
    for (const [, name, mark] of names.matchAll(/([\w-]+)(!?)/g)) {
      attributes.set(name, (index + 1) as Since);
      if (mark) required.push(name);
    }
  });
  return { role, since, attributes, required, empty: false };
}

const declaration = (since: Since, ...added: string[]) => syntax("declaration", since, ...added);
const instruction = (since: Since, ...added: string[]) => syntax("instruction", since, ...added);
const part = (since: Since, ...added: string[]) => syntax("part", since, ...added);
const empty = (element: Syntax): Syntax => ({ ...element, empty: true });

const VALIDATION = "type validation";
const OUTPUT_1 =
  "method version encoding omit-xml-declaration standalone doctype-public doctype-system cdata-section-elements " +
  "indent media-type";
const OUTPUT_2 =
  "byte-order-mark escape-uri-attributes include-content-type normalization-form undeclare-prefixes use-character-maps";
const OUTPUT_3 =
  "allow-duplicate-names build-tree html-version item-separator json-node-output-method parameter-document " +
  "suppress-indentation";

/** An element that XSLT 3.0 brought, with all its attributes. */
const later = (role: Role, attributes = "") => syntax(role, 3, "", "", attributes);

const STYLESHEET = part(
  1,
  "version! id extension-element-prefixes exclude-result-prefixes",
  "default-validation input-type-annotations",
);

/** Appendix D, "Element Syntax Summary". */
const ELEMENTS = new Map<string, Syntax>(
  Object.entries({
    stylesheet: STYLESHEET,
    transform: STYLESHEET,
    package: later("part", "version! id name package-version input-type-annotations declared-modes"),

    accumulator: later("declaration", "name! initial-value! as streamable"),
    "attribute-set": declaration(1, "name! use-attribute-sets", "", "visibility streamable"),
    "character-map": declaration(2, "", "name! use-character-maps"),
    "decimal-format": empty(
      declaration(
        1,
        "name decimal-separator grouping-separator infinity minus-sign NaN percent per-mille zero-digit digit " +
          "pattern-separator",
        "",
        "exponent-separator",
      ),
    ),
    function: declaration(
      2,
      "",
      "name! as override",
      "visibility streamability override-extension-function new-each-time cache",
    ),
    "global-context-item": empty(later("declaration", "as use")),
    import: empty(declaration(1, "href!")),
    "import-schema": declaration(2, "", "namespace schema-location"),
    include: empty(declaration(1, "href!")),
    key: declaration(1, "name! match! use", "collation", "composite"),
    mode: empty(
      later(
        "declaration",
        "name streamable use-accumulators on-no-match on-multiple-match warning-on-no-match " +
          "warning-on-multiple-match typed visibility",
      ),
    ),
    "namespace-alias": empty(declaration(1, "stylesheet-prefix! result-prefix!")),
    output: empty(declaration(1, OUTPUT_1, `name ${OUTPUT_2}`, OUTPUT_3)),
    param: declaration(1, "name! select", "as required tunnel", "static"),
    "preserve-space": empty(declaration(1, "elements!")),
    "strip-space": empty(declaration(1, "elements!")),
    template: declaration(1, "match name priority mode", "as", "visibility"),
    "use-package": later("declaration", "name! package-version"),

    "analyze-string": instruction(2, "", "select! regex! flags"),
    "apply-imports": instruction(1),
    "apply-templates": instruction(1, "select mode"),
    assert: later("instruction", "test! select error-code"),
    attribute: instruction(1, "name! namespace", `select separator ${VALIDATION}`),
    break: later("instruction", "select"),
    "call-template": instruction(1, "name!"),
    choose: instruction(1),
    comment: instruction(1, "", "select"),
    copy: instruction(1, "use-attribute-sets", `copy-namespaces inherit-namespaces ${VALIDATION}`, "select"),
    "copy-of": empty(instruction(1, "select!", `copy-namespaces ${VALIDATION}`, "copy-accumulators")),
    document: instruction(2, "", VALIDATION),
    element: instruction(1, "name! namespace use-attribute-sets", `inherit-namespaces ${VALIDATION}`),
    evaluate: later("instruction", "xpath! as base-uri with-params context-item namespace-context schema-aware"),
    fallback: instruction(1),
    "for-each": instruction(1, "select!"),
    "for-each-group": instruction(
      2,
      "",
      "select! group-by group-adjacent group-starting-with group-ending-with collation",
      "composite",
    ),
    fork: later("instruction"),
    if: instruction(1, "test!"),
    iterate: later("instruction", "select!"),
    map: later("instruction"),
    "map-entry": later("instruction", "key! select"),
    merge: later("instruction"),
    message: instruction(1, "terminate", "select", "error-code"),
    namespace: instruction(2, "", "name! select"),
    "next-iteration": later("instruction"),
    "next-match": instruction(2),
    number: empty(
      instruction(
        1,
        "value level count from format lang letter-value grouping-separator grouping-size",
        "select ordinal",
        "start-at",
      ),
    ),
    "on-empty": later("instruction", "select"),
    "on-non-empty": later("instruction", "select"),
    "perform-sort": instruction(2, "", "select"),
    "processing-instruction": instruction(1, "name!", "select"),
    "result-document": instruction(
      2,
      "",
      `format href output-version use-character-maps ${VALIDATION} ${OUTPUT_PARAMETERS.join(" ")}`,
      OUTPUT_3,
    ),
    sequence: instruction(2, "", "select"),
    "source-document": later("instruction", `href! streamable use-accumulators ${VALIDATION}`),
    text: instruction(1, "disable-output-escaping"),
    try: later("instruction", "select rollback-output"),
    "value-of": instruction(1, "select disable-output-escaping", "separator"),
    variable: instruction(1, "name! select", "as", "static visibility"),
    "where-populated": later("instruction"),

    accept: empty(later("part", "component! names! visibility!")),
    "accumulator-rule": later("part", "match! phase select"),
    catch: later("part", "errors select"),
    "context-item": empty(later("part", "as use")),
    expose: empty(later("part", "component! names! visibility!")),
    "matching-substring": part(2),
    "merge-action": later("part"),
    "merge-key": later("part", "select lang order collation case-order data-type"),
    "merge-source": later(
      "part",
      `name for-each-item for-each-source select! streamable use-accumulators sort-before-merge ${VALIDATION}`,
    ),
    "non-matching-substring": part(2),
    "on-completion": later("part", "select"),
    otherwise: part(1),
    "output-character": empty(part(2, "", "character! string!")),
    override: later("part"),
    sort: part(1, "select lang data-type order case-order", "collation stable"),
    when: part(1, "test!"),
    "with-param": part(1, "name! select", "as tunnel"),
  }),
);

const STANDARD_2 = "default-collation use-when xpath-default-namespace";
const STANDARD_3 = "default-mode default-validation expand-text";

/** What any XSLT element may have (section 3.5). */
export const STANDARD_ATTRIBUTES = part(
  1,
  "",
  `version exclude-result-prefixes extension-element-prefixes ${STANDARD_2}`,
  STANDARD_3,
).attributes;

/** The attributes in the XSLT namespace that a literal result element may have (section 11.1). */
export const LITERAL_ATTRIBUTES = part(
  1,
  "version exclude-result-prefixes extension-element-prefixes use-attribute-sets",
  `inherit-namespaces ${VALIDATION} ${STANDARD_2}`,
  STANDARD_3,
).attributes;

export function syntaxOf(name: QName): Syntax | undefined {
  return name.uri === XSLT_NAMESPACE ? ELEMENTS.get(name.local) : undefined;
}

export const EXSLT_FUNCTIONS = "http://exslt.org/functions";

/** The instruction that an extension element is read as. */
export type Extension = "result-document" | "function-result";

const EXTENSIONS = new Map<string, Extension>([
  ["{http://exslt.org/common}document", "result-document"],
  ["{http://icl.com/saxon}output", "result-document"],
  ["{http://xml.apache.org/xalan/redirect}write", "result-document"],
  ["{org.apache.xalan.lib.Redirect}write", "result-document"],
  ["{org.apache.xalan.xslt.extensions.Redirect}write", "result-document"],
  [`{${EXSLT_FUNCTIONS}}result`, "function-result"],
]);

export function extensionNamed({ uri, local }: QName): Extension | undefined {
  return EXTENSIONS.get(`{${uri}}${local}`);
}
