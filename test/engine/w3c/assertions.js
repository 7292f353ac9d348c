// Judges an outcome by the assertions of the catalog. A verdict has a `status` and, unless it is PASSED, a `cause`.
import { readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { describePlace, ImagoError } from "../../../dist/base/errors.js";
import { decodeXml } from "../../../dist/engine/xml/decode.js";
import { XmlNode } from "../../../dist/engine/xml/node.js";
import { parseFragment, parseXml } from "../../../dist/engine/xml/parse.js";
import { serializeToString } from "../../../dist/engine/xml/serialize/index.js";
import { toTree } from "../../../dist/engine/xml/xml.js";
import { compileRegex } from "../../../dist/engine/xpath/regex/index.js";
import { serializeResult } from "../../../dist/engine/xslt/serialize.js";
import { canonicalLines, firstDifference } from "./canonical.js";
import { uriIn } from "./catalog.js";
import { FAILED, OTHER_CODE, PASSED } from "./report.js";
import { evaluate } from "./xpath.js";

const BEST_FIRST = [PASSED, OTHER_CODE, FAILED];
const SPECIFIED_CODE = /^(?:Q\{[^}]*\}|[\w.-]+:)?([A-Z]{4}\d{4})\b/;
/** What a stylesheet's own mistake gives. Anything else that is thrown is a crash. */
const CODED_ERRORS = ["IMAGO_XSLT_COMPILE", "IMAGO_XSLT_RUN", "IMAGO_SERIALIZE"];

const failedIf = (cause) => (cause === undefined ? { status: PASSED } : { status: FAILED, cause });
const ranked = (verdicts) => verdicts.toSorted((a, b) => BEST_FIRST.indexOf(a.status) - BEST_FIRST.indexOf(b.status));
const judgeParts = (assertion, outcome) => ranked(assertion.elements().map((part) => judge(part, outcome)));

/** These look at more than the principal result, so they apply after an error too. */
const ON_OUTCOME = {
  "all-of": (assertion, outcome) => judgeParts(assertion, outcome).at(-1),
  "any-of": (assertion, outcome) => judgeParts(assertion, outcome)[0],
  error: judgeError,
  "assert-serialization-error": judgeError,
  "assert-message"(assertion, { host }) {
    const verdicts = host.messages.flatMap((text) => judgeParts(assertion, { tree: messageTree(text) }));
    return ranked(verdicts)[0] ?? failedIf("there was no message");
  },
};

/** Each gives the cause of a failure, or undefined. */
const ON_RESULT = {
  not: (assertion, outcome) => (judgeParts(assertion, outcome)[0].status === FAILED ? undefined : "`not` holds"),
  assert: (assertion, { tree }) => unlessTrue(assertion.stringValue, assertion, tree),
  "assert-eq": (assertion, { tree }) => unlessTrue(`. = (${assertion.stringValue})`, assertion, tree),
  "assert-xml": (assertion, { tree }) => compareXml(serializeToString(tree), assertion),
  "assert-string-value"(assertion, { tree }) {
    const normalizes = !["false", "0"].includes(assertion.attribute("normalize-space"));
    const prepared = (text) => (normalizes ? text.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "") : text);
    return firstDifference(prepared(tree.stringValue(0)), prepared(assertion.stringValue));
  },
  "serialization-matches"(assertion, outcome) {
    const text = serialized(outcome);
    const pattern = expectedText(assertion);
    const matches = text.search(compileRegex(pattern, assertion.attribute("flags") ?? "")) >= 0;
    return matches ? undefined : `«${pattern}» does not match «${text.slice(0, 400)}»`;
  },
  "assert-serialization"(assertion, outcome) {
    return firstDifference(serialized(outcome).trim(), expectedText(assertion).replaceAll("\r\n", "\n").trim());
  },
  "assert-result-document"(assertion, { host, baseOutputUri }) {
    const uri = new URL(assertion.attribute("uri"), baseOutputUri).href;
    const result = host.resultDocuments.get(uri);
    return result ? judgeParts(assertion, result).at(-1).cause : `there is no result document ${uri}`;
  },
};

export function judge(assertion, outcome) {
  const kind = assertion.name.local;
  try {
    if (kind in ON_OUTCOME) return ON_OUTCOME[kind](assertion, outcome);
    if (outcome.thrown) return failedIf(describeThrown(outcome.thrown));
    return failedIf(ON_RESULT[kind](assertion, outcome));
  } catch (thrown) {
    return failedIf(`in ${kind}: ${describeThrown(thrown)}`);
  }
}

export function describeThrown(thrown) {
  if (thrown instanceof ImagoError && thrown.code !== "IMAGO_INTERNAL") {
    const place = thrown.location ? ` (${describePlace(thrown.location).split("/").at(-1)})` : "";
    return `${thrown.code} ${thrown.message}${place}`;
  }
  if (["Unsupported", "XPathError"].includes(thrown.name)) return `${thrown.code ?? thrown.name}: ${thrown.message}`;
  return `crash: ${thrown.stack
    .split("\n", 3)
    .join(" ")
    .replace(/file:\S*\/dist\//g, "")}`;
}

function judgeError(assertion, outcome) {
  const expected = assertion.attribute("code").replace(/^.*[}:]/, "");
  const thrown = outcome.thrown ?? (expected.startsWith("SE") ? serializationError(outcome) : undefined);
  if (!thrown) return failedIf(`expected ${expected}, got «${serializeToString(outcome.tree).slice(0, 120)}»`);
  const cause = `expected ${expected}, got ${describeThrown(thrown)}`;
  if (!CODED_ERRORS.includes(thrown.code)) return failedIf(cause);
  if (thrown.message.split(" ", 1)[0].endsWith(expected)) return { status: PASSED };
  if (!SPECIFIED_CODE.test(thrown.message)) return failedIf(cause);
  return expected === "*" ? { status: PASSED } : { status: OTHER_CODE, cause };
}

function serializationError(outcome) {
  try {
    serialized(outcome);
    return undefined;
  } catch (thrown) {
    return thrown;
  }
}

function serialized({ tree, output = {} }) {
  return iconv.decode(Buffer.from(serializeResult(tree, output)), output.encoding ?? "utf-8", { stripBOM: false });
}

function unlessTrue(expression, assertion, tree) {
  const [holds] = evaluate(`boolean((${expression}))`, assertion, new XmlNode(tree));
  return holds ? undefined : `«${expression.trim()}» is false of «${serializeToString(tree).slice(0, 400)}»`;
}

function expectedText(assertion) {
  const file = uriIn(assertion, "file");
  if (file === undefined) return assertion.stringValue;
  const bytes = readFileSync(new URL(file));
  const encoding = assertion.attribute("encoding");
  return encoding ? iconv.decode(bytes, encoding) : decodeXml(bytes, file);
}

function compareXml(actual, assertion) {
  const trees = [actual, expectedText(assertion)].map(parseResult);
  const differenceWith = (options) => firstDifference(...trees.map((tree) => canonicalLines(tree, options)));
  const difference = differenceWith({ prefixes: false });
  if (difference || assertion.attribute("ignore-prefixes") === "true") return difference;
  return differenceWith({ prefixes: true })?.replace(/^/, "namespaces differ: ");
}

function parseResult(text) {
  const body = text.replace(/^\s*<\?xml\s[^>]*>\s*/, "");
  return /^(?:<[?!][^>]*>|\s)*<!DOCTYPE/.test(body) ? parseXml(body) : parseFragment(body);
}

/** A host gets a message as text. */
function messageTree(text) {
  try {
    return parseFragment(text);
  } catch {
    return toTree((out) => out.text(text));
  }
}
