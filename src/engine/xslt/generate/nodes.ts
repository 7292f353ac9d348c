import type { QName } from "../../xml/names.js";
import { Namespaces } from "../../xml/namespaces.js";
import { ELEMENT } from "../../xml/tree.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import type { InstructionOf } from "../read/instructions.js";
import { computedName, endCopy, startCopy } from "../runtime/construct.js";
import { currentItem, fixedText, templateText } from "./expressions.js";
import { focusArguments, type Scope } from "./scope.js";
import { simpleContentOf } from "./strings.js";

// The instructions that make elements and attributes (XSLT 2.0, 11).

export function literalElement(instruction: InstructionOf<"literal-element">, scope: Scope): Js {
  const { name, namespaces, attributes, attributeSets, body, statics } = instruction;
  const { unit } = scope;
  return [
    `out.startElement(${unit.constant(name)}, ${unit.constant(namespaces)}, ${unit.constant(statics.baseUri)});`,
    useAttributeSets(attributeSets, scope),
    ...attributes.map((each) => `out.attribute(${unit.constant(each.name)}, ${templateText(each.value, scope)});`),
    scope.generation.body(body, scope),
    "out.endElement();",
  ].join("\n");
}

export function element(instruction: InstructionOf<"element">, scope: Scope): Js {
  const { unit } = scope;
  const name = unit.name("name");
  const baseUri = unit.constant(instruction.statics.baseUri);
  const start = `out.startElement(${name}, ${unit.constant(Namespaces.NONE)}, ${baseUri});`;
  // Without a name, Xalan writes the content alone.
  return `const ${name} = ${nameOf(instruction, scope)};
if (${name}) { ${start} ${useAttributeSets(instruction.attributeSets, scope)} }
${scope.generation.body(instruction.body, scope)}
if (${name}) out.endElement();`;
}

export function attribute(instruction: InstructionOf<"attribute">, scope: Scope): Js {
  const name = scope.unit.name("name");
  const value = simpleContentOf(instruction, templateText(instruction.separator, scope), scope);
  return `const ${name} = ${nameOf(instruction, scope)};\nif (${name}) out.attribute(${name}, ${value});`;
}

/** A fixed name is resolved now, unless it is bad: that is an error only if the instruction is reached. */
function nameOf(instruction: InstructionOf<"element"> | InstructionOf<"attribute">, scope: Scope): Js {
  const { kind, name, namespace, statics } = instruction;
  const { unit, generation } = scope;
  const [lexical, uri] = [fixedText(name), namespace && fixedText(namespace)];
  const isFixed = lexical !== undefined && (!namespace || uri !== undefined);
  const fixed = isFixed && computedName(kind, lexical, uri, statics.namespaces, true);
  if (fixed) return unit.constant(fixed);
  const parts = [templateText(name, scope), templateText(namespace, scope), unit.constant(statics.namespaces)];
  return unit.call(computedName, literal(kind), ...parts, literal(generation.program.dialect.recovers));
}

export function copy({ copyNamespaces, attributeSets, body }: InstructionOf<"copy">, scope: Scope): Js {
  const { unit } = scope;
  const kind = unit.name("kind");
  const item = currentItem(scope, "XTTE0945", "xsl:copy");
  const keepsUndeclaration = literal(scope.generation.program.dialect.copiesDeclarations);
  return `const ${kind} = ${unit.call(startCopy, "out", item.js, literal(copyNamespaces), keepsUndeclaration)};
if (${kind} >= 0) {
${attributeSets.length > 0 ? `if (${kind} === ${ELEMENT}) { ${useAttributeSets(attributeSets, scope)} }` : ""}
${scope.generation.body(body, scope)}
${unit.call(endCopy, "out", kind)};
}`;
}

export function attributeSetIdentifier(name: QName): Js {
  return `attributeSet${name.fingerprint}`;
}

export function useAttributeSets(names: readonly QName[], { focus }: Scope): Js {
  return names.map((name) => `${attributeSetIdentifier(name)}(t, out, ${focusArguments(focus)});`).join("\n");
}
