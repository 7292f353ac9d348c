import { isNCName } from "../../xml/names.js";
import { ATTRIBUTE, COMMENT, DOCUMENT, ELEMENT, PROCESSING_INSTRUCTION, TEXT } from "../../xml/tree.js";
import { Unsupported } from "../error.js";
import { type AtomicType, atomicTypeNamed, XS_NAMESPACE, xs } from "../values/atomic-types.js";
import { type Tokens, unquoted } from "./tokens.js";
import type { ItemType, NodeTest, Occurrence, SequenceType } from "./tree.js";

// Node tests and sequence types (XPath 2.0, 2.5.3 and 3.2.1.2).

/** Each reads what stands between the test's parentheses. */
const KIND_TESTS = new Map<string, (tokens: Tokens) => NodeTest>([
  ["node", () => ({})],
  ["text", () => ({ nodeKind: TEXT })],
  ["comment", () => ({ nodeKind: COMMENT })],
  ["processing-instruction", instructionTest],
  ["document-node", documentTest],
  ["element", (tokens) => namedTest(tokens, ELEMENT)],
  ["attribute", (tokens) => namedTest(tokens, ATTRIBUTE)],
  ["schema-element", schemaTest],
  ["schema-attribute", schemaTest],
  ["namespace-node", laterTest],
]);

const INDICATORS = new Map<string, Occurrence>([
  ["?", "optional"],
  ["*", "any"],
  ["+", "some"],
]);

const UNVALIDATED_ELEMENT_TYPES = ["untyped", "anyType"];
const UNVALIDATED_ATTRIBUTE_TYPES = ["untypedAtomic", "anyAtomicType", "anySimpleType", "anyType"];
const NON_ATOMIC_TYPES = ["untyped", "anyType", "anySimpleType", "NMTOKENS", "IDREFS", "ENTITIES"];
const LATER_ITEM_TYPES = ["function", "map", "array"];

export function startsKindTest({ current, next }: Tokens): boolean {
  return next.text === "(" && KIND_TESTS.has(current.text);
}

export function readNodeTest(tokens: Tokens, principalKind: number): NodeTest {
  const { kind, text } = tokens.current;
  if (startsKindTest(tokens)) return kindTest(tokens);
  if (tokens.accept("*")) return { nodeKind: principalKind };
  if (tokens.statics.namesAsWritten && (kind === "name" || kind === "wildcard")) {
    tokens.advance();
    return writtenNameTest(text, principalKind);
  }
  if (kind === "name") return nameTest(tokens, principalKind);
  if (kind !== "wildcard") tokens.expected("a name or a test such as node()");
  const [prefix, local] = text.split(":");
  const part = prefix === "*" ? { local } : { uri: tokens.uriOf(prefix) };
  tokens.advance();
  return { nodeKind: principalKind, ...part };
}

function writtenNameTest(text: string, nodeKind: number): NodeTest {
  const [local, prefix] = text
    .split(":")
    .map((part) => (part === "*" ? undefined : part))
    .reverse();
  return { nodeKind, local, prefix };
}

export function readSequenceType(tokens: Tokens): SequenceType {
  if (acceptEmptyCall(tokens, "empty-sequence")) return { item: { kind: "item" }, occurs: "none" };
  const item = itemType(tokens);
  // An indicator binds to the type even where it could be an operator (A.1.2, occurrence-indicators).
  const occurs = INDICATORS.get(tokens.current.text);
  if (occurs) tokens.advance();
  return { item, occurs: occurs ?? "one" };
}

export function readCastTarget(tokens: Tokens): AtomicType {
  const { start } = tokens.current;
  const type = atomicType(tokens);
  if (type === xs.anyAtomicType || type === xs.NOTATION) {
    tokens.fail(`nothing can be cast to xs:${type.name}`, start, "XPST0080");
  }
  return type;
}

/** `Q{uri}local`, `map{…}` and `array{…}`. */
export function refuseBraces({ current, next }: Tokens): void {
  if (next.text === "{" && ["Q", "map", "array"].includes(current.text)) throw new Unsupported(`${current.text}{…}`);
}

function itemType(tokens: Tokens): ItemType {
  const { current, next } = tokens;
  if (acceptEmptyCall(tokens, "item")) return { kind: "item" };
  if (startsKindTest(tokens)) return { kind: "node", test: kindTest(tokens) };
  if (tokens.is("(") && next.kind === "name") throw new Unsupported("a type in parentheses");
  if (next.text === "(" && LATER_ITEM_TYPES.includes(current.text)) throw new Unsupported(`the type ${current.text}()`);
  return { kind: "atomic", type: atomicType(tokens) };
}

function acceptEmptyCall(tokens: Tokens, name: string): boolean {
  if (tokens.next.text !== "(" || !tokens.accept(name)) return false;
  tokens.advance();
  tokens.expect(")");
  return true;
}

function atomicType(tokens: Tokens): AtomicType {
  const { kind, text, start } = tokens.current;
  refuseBraces(tokens);
  if (kind !== "name") tokens.expected("a type");
  if (tokens.next.text === "(") tokens.fail(`${text}() is not a type that can stand here`);
  const local = schemaTypeName(tokens);
  if (local === "numeric") throw new Unsupported("the type xs:numeric");
  return atomicTypeNamed(local) ?? tokens.fail(`${text} is not an atomic type of XML Schema`, start, "XPST0051");
}

/** The local part of a name in XML Schema's namespace; "" for any other name. */
function schemaTypeName(tokens: Tokens): string {
  const { uri, local } = tokens.name(tokens.statics.defaultElementNamespace);
  return uri === XS_NAMESPACE ? local : "";
}

function nameTest(tokens: Tokens, nodeKind: number): NodeTest {
  refuseBraces(tokens);
  const { uri, local } = tokens.name(nodeKind === ELEMENT ? tokens.statics.defaultElementNamespace : "");
  return { nodeKind, uri, local };
}

function kindTest(tokens: Tokens): NodeTest {
  const read = KIND_TESTS.get(tokens.current.text) ?? tokens.expected("a test such as node()");
  tokens.advance();
  tokens.expect("(");
  const test = read(tokens);
  tokens.expect(")");
  return test;
}

function instructionTest(tokens: Tokens): NodeTest {
  if (tokens.is(")")) return { nodeKind: PROCESSING_INSTRUCTION };
  const { kind, text, start } = tokens.current;
  if (kind !== "string" && !isNCName(text)) tokens.expected("the name of a processing instruction");
  const local = kind === "string" ? unquoted(tokens.current).replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, "") : text;
  if (!isNCName(local) && !tokens.statics.dialect.oldGrammar) {
    tokens.fail(`${text} cannot be the name of a processing instruction`, start, "XPTY0004");
  }
  tokens.advance();
  return { nodeKind: PROCESSING_INSTRUCTION, uri: "", local };
}

function documentTest(tokens: Tokens): NodeTest {
  if (tokens.is(")")) return { nodeKind: DOCUMENT };
  if (!tokens.is("element") && !tokens.is("schema-element")) tokens.expected("element(…)");
  return { nodeKind: DOCUMENT, element: kindTest(tokens) };
}

function namedTest(tokens: Tokens, nodeKind: number): NodeTest {
  if (tokens.is(")")) return { nodeKind };
  const test = tokens.accept("*") ? { nodeKind } : nameTest(tokens, nodeKind);
  if (!tokens.accept(",")) return test;
  const { text, start } = tokens.current;
  const type = schemaTypeName(tokens);
  if (!atomicTypeNamed(type) && !NON_ATOMIC_TYPES.includes(type)) {
    tokens.fail(`${text} is not a type of XML Schema`, start, "XPST0008");
  }
  if (nodeKind === ELEMENT) tokens.accept("?");
  const fitting = nodeKind === ELEMENT ? UNVALIDATED_ELEMENT_TYPES : UNVALIDATED_ATTRIBUTE_TYPES;
  return { ...test, typeFits: fitting.includes(type) };
}

function schemaTest(tokens: Tokens): never {
  const { text, start } = tokens.current;
  tokens.name("");
  tokens.expect(")");
  return tokens.fail(`no schema declares ${text}, since schemas cannot be imported`, start, "XPST0008");
}

function laterTest(): never {
  throw new Unsupported("the test namespace-node()");
}
