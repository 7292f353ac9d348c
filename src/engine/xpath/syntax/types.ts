import { isNCName } from "../../xml/names.js";
import { ATTRIBUTE, COMMENT, DOCUMENT, ELEMENT, NAMESPACE, PROCESSING_INSTRUCTION, TEXT } from "../../xml/tree.js";
import { type AtomicType, atomicTypeNamed, XS_NAMESPACE, xs } from "../values/atomic-types.js";
import { type Tokens, unquoted } from "./tokens.js";
import { ANY_SEQUENCE, type ItemType, type NodeTest, type Occurrence, type SequenceType } from "./tree.js";

// Node tests and sequence types (XPath 3.1, 2.5.4 and 3.3.2.2).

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
  ["namespace-node", () => ({ nodeKind: NAMESPACE })],
]);

const INDICATORS = new Map<string, Occurrence>([
  ["?", "optional"],
  ["*", "any"],
  ["+", "some"],
]);

/** The list types, and the types of their items. */
export const LIST_TYPES: ReadonlyMap<string, AtomicType> = new Map([
  ["NMTOKENS", xs.NMTOKEN],
  ["IDREFS", xs.IDREF],
  ["ENTITIES", xs.ENTITY],
]);

const UNVALIDATED_ELEMENT_TYPES = ["untyped", "anyType"];
const UNVALIDATED_ATTRIBUTE_TYPES = ["untypedAtomic", "anyAtomicType", "anySimpleType", "anyType"];
const ABSTRACT_TYPES = ["anySimpleType", "anyAtomicType", "NOTATION"];
const NON_ATOMIC_TYPES = ["untyped", "anyType", "anySimpleType", ...LIST_TYPES.keys()];

/** Each reads from after the type's opening parenthesis. */
const FUNCTION_TESTS = new Map<string, (tokens: Tokens) => ItemType>([
  ["function", functionTest],
  ["map", mapTest],
  ["array", arrayTest],
]);

export function isKindTestName(name: string): boolean {
  return KIND_TESTS.has(name);
}

export function startsKindTest({ current, next }: Tokens): boolean {
  return next.text === "(" && KIND_TESTS.has(current.text);
}

export function readNodeTest(tokens: Tokens, principalKind: number): NodeTest {
  const { kind, text } = tokens.current;
  if (startsKindTest(tokens)) return kindTest(tokens);
  if (tokens.accept("*")) return { nodeKind: principalKind };
  if (tokens.statics.namesAsWritten && !text.startsWith("Q{") && (kind === "name" || kind === "wildcard")) {
    tokens.advance();
    return writtenNameTest(text, principalKind);
  }
  if (kind === "name") return nameTest(tokens, principalKind);
  if (kind !== "wildcard") tokens.expected("a name or a test such as node()");
  if (text.startsWith("Q{")) return { nodeKind: principalKind, uri: tokens.bracedUri() };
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

/** For a list type, the type of its items. */
export function readCastTarget(tokens: Tokens): { type: AtomicType; isList: boolean } {
  const { text, start } = tokens.current;
  const local = simpleTypeName(tokens);
  if (ABSTRACT_TYPES.includes(local)) tokens.fail(`nothing can be cast to xs:${local}`, start, "XPST0080");
  const type = LIST_TYPES.get(local) ?? atomicTypeNamed(local);
  if (!type) tokens.fail(`${text} is not a simple type of XML Schema`, start, "XQST0052");
  return { type, isList: LIST_TYPES.has(local) };
}

function itemType(tokens: Tokens): ItemType {
  if (acceptEmptyCall(tokens, "item")) return { kind: "item" };
  if (startsKindTest(tokens)) return { kind: "node", test: kindTest(tokens) };
  if (tokens.accept("(")) return tokens.nested(() => closed(tokens, itemType(tokens)));
  const read = tokens.next.text === "(" ? FUNCTION_TESTS.get(tokens.current.text) : undefined;
  if (!read) return { kind: "atomic", type: atomicType(tokens) };
  tokens.advance();
  tokens.advance();
  return tokens.nested(() => read(tokens));
}

function closed<Read>(tokens: Tokens, read: Read): Read {
  tokens.expect(")");
  return read;
}

function functionTest(tokens: Tokens): ItemType {
  if (tokens.accept("*")) return closed(tokens, { kind: "function" });
  const parameters = tokens.listUpTo(")", () => readSequenceType(tokens));
  tokens.expect("as");
  return { kind: "function", signature: { parameters, result: readSequenceType(tokens) } };
}

function mapTest(tokens: Tokens): ItemType {
  if (tokens.accept("*")) return closed(tokens, { kind: "map", key: xs.anyAtomicType, value: ANY_SEQUENCE });
  const key = atomicType(tokens);
  tokens.expect(",");
  return closed(tokens, { kind: "map", key, value: readSequenceType(tokens) });
}

function arrayTest(tokens: Tokens): ItemType {
  return closed(tokens, { kind: "array", member: tokens.accept("*") ? ANY_SEQUENCE : readSequenceType(tokens) });
}

function acceptEmptyCall(tokens: Tokens, name: string): boolean {
  if (tokens.next.text !== "(" || !tokens.accept(name)) return false;
  tokens.advance();
  tokens.expect(")");
  return true;
}

function atomicType(tokens: Tokens): AtomicType {
  const { text, start } = tokens.current;
  const type = atomicTypeNamed(simpleTypeName(tokens));
  return type ?? tokens.fail(`${text} is not an atomic type of XML Schema`, start, "XPST0051");
}

function simpleTypeName(tokens: Tokens): string {
  const { kind, text } = tokens.current;
  if (kind !== "name") tokens.expected("a type");
  if (tokens.next.text === "(") tokens.fail(`${text}() is not a type that can stand here`);
  return schemaTypeName(tokens);
}

/** The local part of a name in XML Schema's namespace; "" for any other name. */
function schemaTypeName(tokens: Tokens): string {
  const { uri, local } = tokens.name(tokens.statics.defaultElementNamespace);
  return uri === XS_NAMESPACE ? local : "";
}

function nameTest(tokens: Tokens, nodeKind: number): NodeTest {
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
