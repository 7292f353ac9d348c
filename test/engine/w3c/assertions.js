// Judges an outcome by the assertions of the catalog. A verdict has a `status` and, unless it is PASSED, a `cause`.
import { readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { describePlace, ImagoError } from "../../../dist/base/errors.js";
import { STANDARD } from "../../../dist/engine/dialect.js";
import { decodeXml } from "../../../dist/engine/xml/decode.js";
import { XmlNode } from "../../../dist/engine/xml/node.js";
import { parseFragment, parseXml } from "../../../dist/engine/xml/parse.js";
import { serializeToString } from "../../../dist/engine/xml/serialize/index.js";
import { toTree } from "../../../dist/engine/xml/xml.js";
import { compileRegex } from "../../../dist/engine/xpath/regex/index.js";
import { ContentOutput } from "../../../dist/engine/xslt/runtime/content-output.js";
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
  "assert-warning": (_, { host }) =>
    failedIf(host.messages.some((text) => text.startsWith("Warning:")) ? undefined : "there was no warning"),
  "assert-message"(assertion, { host }) {
    const verdicts = host.messages.flatMap((text) => judgeParts(assertion, { tree: messageTree(text) }));
    return ranked(verdicts)[0] ?? failedIf("there was no message");
  },
};

/** Each gives the cause of a failure, or undefined. */
const ON_RESULT = {
  not: (assertion, outcome) => (judgeParts(assertion, outcome)[0].status === FAILED ? undefined : "`not` holds"),
  assert: holds((text) => text),
  "assert-eq": holds((value) => `count($result) eq 1 and $result = (${value})`),
  "assert-deep-eq": holds((values) => `deep-equal($result, (${values}))`),
  "assert-permutation": holds(
    (values) => `count($result) eq count((${values})) and (every $each in (${values}) satisfies
      count($result[deep-equal(., $each)]) eq count((${values})[deep-equal(., $each)]))`,
  ),
  "assert-type": holds((type) => `$result instance of ${type}`),
  "assert-count": holds((count) => `count($result) eq ${count}`),
  "assert-empty": holds(() => "empty($result)"),
  "assert-true": holds(() => "$result instance of xs:boolean and $result"),
  "assert-false": holds(() => "$result instance of xs:boolean and not($result)"),
  "assert-xml": (assertion, outcome) => compareXml(serializeToString(treeOf(outcome)), assertion),
  "assert-string-value"(assertion, outcome) {
    const [actual] = evaluateOn(outcome, "string-join(for $each in $result return string($each), ' ')", assertion);
    const normalizes = !["false", "0"].includes(assertion.attribute("normalize-space"));
    const prepared = (text) => (normalizes ? text.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "") : text);
    return firstDifference(prepared(actual), prepared(assertion.stringValue));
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
  if (thrown.name === "XPathError") return `${thrown.code}: ${thrown.message}`;
  return `crash: ${thrown.stack
    .split("\n", 3)
    .join(" ")
    .replace(/file:\S*\/dist\//g, "")}`;
}

function judgeError(assertion, outcome) {
  const expected = assertion.attribute("code").replace(/^.*[}:]/, "");
  const thrown = outcome.thrown ?? (expected.startsWith("SE") ? serializationError(outcome) : undefined);
  if (!thrown) return failedIf(`expected ${expected}, got «${shown(outcome).slice(0, 120)}»`);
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

function serialized(outcome) {
  const { output = {} } = outcome;
  const bytes = serializeResult(outcome.tree ?? outcome.items, output);
  return iconv.decode(Buffer.from(bytes), output.encoding ?? "utf-8", { stripBOM: false });
}

/** An assertion that an expression is true, which is made from the assertion's text. */
function holds(expressionFor) {
  return (assertion, outcome) => {
    const expression = expressionFor(assertion.stringValue);
    const [isTrue] = evaluateOn(outcome, `boolean((${expression}))`, assertion);
    return isTrue ? undefined : `«${expression.trim()}» is false of «${shown(outcome).slice(0, 400)}»`;
  };
}

/** The result is `$result` and, if it is one item, the context item. */
function evaluateOn({ tree, items = [new XmlNode(tree)] }, expression, assertion) {
  return evaluate(expression, assertion, items.length === 1 ? items[0] : undefined, new Map([["result", items]]));
}

/** A raw result becomes a document for the assertions that need one. */
function treeOf({ tree, items }) {
  if (tree) return tree;
  return toTree((receiver) => {
    const out = new ContentOutput(receiver, STANDARD);
    for (const item of items) out.item(item);
  });
}

function shown({ tree, items }) {
  if (tree) return serializeToString(tree);
  return items.map((item) => (item instanceof XmlNode ? item.stringValue : String(item))).join(", ");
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
