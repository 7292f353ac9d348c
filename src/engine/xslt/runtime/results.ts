import { resolveUri } from "../../../base/uri.js";
import { NO_NAME } from "../../xml/names.js";
import type { XmlNode } from "../../xml/node.js";
import { serializeXml } from "../../xml/serialize/index.js";
import { fail } from "../../xpath/error.js";
import { type OutputDefinition, withParameters, YES, YES_OR_NO } from "../output.js";
import type { InstructionOf } from "../read/instructions.js";
import { buildDocument, type Writer } from "./construct.js";
import { resolveName } from "./names.js";
import type { Transformation } from "./transformation.js";

// What a transformation gives beside its implicit result: xsl:result-document (XSLT 2.0, 19.1) and xsl:message (17).

type ResultDocument = InstructionOf<"result-document">;

/** The attribute value templates of an xsl:result-document, evaluated. */
interface Attributes {
  readonly href?: string;
  readonly format?: string;
  readonly parameters: readonly (readonly [name: string, value: string])[];
}

export function writeResult(
  t: Transformation,
  instruction: ResultDocument,
  attributes: Attributes,
  write: Writer,
): void {
  const { host, baseOutputUri, onPrincipalOutput } = t.run;
  if (t.temporary && !t.dialect.writesResultsAnywhere)
    fail("XTDE1480", "xsl:result-document cannot be used in a variable or a function.");
  const href = attributes.href?.trim() ?? "";
  const uri = baseOutputUri === undefined ? href : resolveUri(href, baseOutputUri);
  const output = outputFor(t, instruction, attributes);
  if (t.resultUris.has(uri) && !t.dialect.writesResultsAnywhere)
    fail("XTDE1490", `two results are written to "${uri}".`);
  t.resultUris.add(uri);

  const { tree } = buildDocument(t, uri, write);
  if (uri === (baseOutputUri ?? "")) {
    t.principalResult = tree;
    onPrincipalOutput?.(output);
  } else {
    host.resultDocument(uri, (out) => tree.copy(0, out), output);
  }
}

function outputFor(
  t: Transformation,
  instruction: ResultDocument,
  { format, parameters }: Attributes,
): OutputDefinition {
  const { namespaces } = instruction.statics;
  const name = format === undefined ? NO_NAME : resolveName(format, namespaces, "XTDE1460");
  const named =
    t.executable.program.outputs.get(name.fingerprint) ?? fail("XTDE1460", `no xsl:output is named "${format}".`);
  const output = withParameters(named, parameters, namespaces);
  if (instruction.characterMap.size === 0) return output;
  return { ...output, characterMap: new Map([...(output.characterMap ?? []), ...instruction.characterMap]) };
}

export function sendMessage(t: Transformation, content: XmlNode, terminate: string): void {
  const answer = terminate.trim();
  if (!YES_OR_NO.includes(answer)) fail("XTDE0030", `terminate is "${terminate}", but must be "yes" or "no".`);
  const text = t.dialect.textOnlyContent || content.elements().length === 0 ? content.stringValue : markupOf(content);
  t.message(text);
  if (YES.includes(answer)) fail("XTMM9000", `xsl:message ended the transformation: ${text}`);
}

function markupOf({ tree }: XmlNode): string {
  return new TextDecoder().decode(serializeXml(tree, { method: "xml", omitXmlDeclaration: true }));
}
