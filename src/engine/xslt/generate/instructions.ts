import { asArray } from "../../xpath/compile/convert.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import { Unsupported } from "../../xpath/error.js";
import type { Body, Instruction, InstructionKind, InstructionOf } from "../read/instructions.js";
import {
  buildDocument,
  copyItems,
  copyItemsAsXslt1,
  writeComment,
  writeItems,
  writeNamespace,
  writeProcessingInstruction,
} from "../runtime/construct.js";
import { sendMessage, writeResult } from "../runtime/results.js";
import { conditionOf, converted, failure, itemsOf, templateProperties, templateText } from "./expressions.js";
import { applyOverriddenRule, applyTemplatesTo, callTemplate } from "./invocations.js";
import { analyzeString, entriesOf, forEach, forEachGroup, inOrder } from "./loops.js";
import { attribute, copy, element, literalElement } from "./nodes.js";
import { numberOf } from "./number.js";
import { environmentOf, placed, reach, type Scope } from "./scope.js";
import { simpleContentOf, valueOfText } from "./strings.js";
import { declare, sequenceOf, untypedValue } from "./values.js";

/** Statements that write a sequence constructor to `out`. Every identifier is new, so they need no block. */
export function generateBody(body: Body, outer: Scope): Js {
  let scope = outer;
  const statements = body.map((instruction) => {
    if (instruction.kind !== "variable") return statementOf(instruction, scope);
    const variable = declare(instruction, scope);
    scope = variable.scope;
    return variable.statement;
  });
  return statements.map((statement) => (typeof statement === "string" ? statement : statement())).join("\n");
}

type Generators = {
  readonly [Kind in Exclude<InstructionKind, "variable">]?: (instruction: InstructionOf<Kind>, scope: Scope) => Js;
};

function statementOf(instruction: Instruction & { readonly kind: keyof Generators }, scope: Scope): Js {
  const { kind, location } = instruction;
  const generate = GENERATORS[kind] as ((instruction: Instruction, scope: Scope) => Js) | undefined;
  if (!generate) throw new Unsupported(`xsl:${kind}`);
  const statement = placed(location, () => generate(instruction, scope));
  return kind === "text" || kind === "choose" ? statement : `${reach(scope, location)}; ${statement}`;
}

const SPACE = '" "';

const GENERATORS: Generators = {
  text: ({ text, raw }) => writeText(literal(text), raw),
  "value-of": (instruction, scope) => writeText(valueOfText(instruction, scope), instruction.raw),
  number: (instruction, scope) => writeText(numberOf(instruction, scope), false),
  "literal-element": literalElement,
  element,
  attribute,
  copy,
  comment: (instruction, scope) => run(scope, writeComment, "out", simpleContentOf(instruction, SPACE, scope)),
  "processing-instruction": (instruction, scope) =>
    run(scope, writeProcessingInstruction, "t", "out", ...nameAndValue(instruction, scope)),
  namespace: (instruction, scope) => run(scope, writeNamespace, "out", ...nameAndValue(instruction, scope)),
  document: ({ body, statics }, scope) =>
    `out.startDocument(${scope.unit.constant(statics.baseUri)});\n${generateBody(body, scope)}\nout.endDocument();`,
  "copy-of": copyOf,
  sequence: ({ select }, scope) => run(scope, writeItems, "out", itemsOf(select, scope)),
  choose,
  block: ({ body }, scope) => generateBody(body, scope),
  "for-each": forEach,
  "for-each-group": forEachGroup,
  "analyze-string": analyzeString,
  "perform-sort": (instruction, scope) => {
    const entries = entriesOf(sequenceOf(instruction, scope), instruction, scope);
    return run(scope, writeItems, "out", inOrder(entries, instruction.sorts, scope).js);
  },
  "apply-templates": applyTemplatesTo,
  "apply-imports": applyOverriddenRule,
  "next-match": applyOverriddenRule,
  "call-template": callTemplate,
  message: ({ body, terminate }, scope) => {
    const content = scope.unit.call(buildDocument, "t", "undefined", writerOf(body, scope));
    return run(scope, sendMessage, "t", content, templateText(terminate, scope));
  },
  "result-document": resultDocument,
  "function-result": (instruction, scope) =>
    `result = ${asArray(untypedValue(instruction, scope), environmentOf(scope, instruction.statics))};`,
  error: ({ code, message }, scope) => `${failure(scope, code, message)};`,
};

function run({ unit }: Scope, callee: (...args: never[]) => void, ...args: Js[]): Js {
  return `${unit.call(callee, ...args)};`;
}

function writeText(text: Js, raw: boolean): Js {
  return `out.${raw ? "rawText" : "text"}(${text});`;
}

function writerOf(body: Body, scope: Scope): Js {
  return `(out) => {\n${generateBody(body, scope)}\n}`;
}

function nameAndValue(instruction: InstructionOf<"namespace" | "processing-instruction">, scope: Scope): Js[] {
  return [templateText(instruction.name, scope), simpleContentOf(instruction, SPACE, scope)];
}

function choose({ branches, otherwise }: InstructionOf<"choose">, scope: Scope): Js {
  const blocks = branches.map((branch) => `if ${conditionOf(branch, scope)} {\n${generateBody(branch.body, scope)}\n}`);
  if (otherwise.length > 0) blocks.push(`{\n${generateBody(otherwise, scope)}\n}`);
  return blocks.join(" else ");
}

function copyOf({ select, copyNamespaces }: InstructionOf<"copy-of">, scope: Scope): Js {
  return converted(select, scope, (code, env) => {
    if (code.occurs === "one" && code.item.kind === "node") return `out.copy(${code.js}, ${copyNamespaces});`;
    const copyAll = env.statics.dialect.oldNumbers ? copyItemsAsXslt1 : copyItems;
    return run(scope, copyAll, "out", asArray(code, env), literal(copyNamespaces));
  });
}

function resultDocument(instruction: InstructionOf<"result-document">, scope: Scope): Js {
  const { href, format, body } = instruction;
  const parameters = [...instruction.parameters].map(
    ([name, value]) => `[${literal(name)}, ${templateText(value, scope)}]`,
  );
  const attributes = `{ parameters: [${parameters.join(", ")}], ${templateProperties({ href, format }, scope)} }`;
  return run(scope, writeResult, "t", scope.unit.constant(instruction), attributes, writerOf(body, scope));
}
