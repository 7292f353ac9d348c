// Judges an outcome by the assertions of the catalog. A verdict has a `status` and, unless it is PASSED, a `cause`.
import { readFileSync } from "node:fs";
import { STANDARD } from "../../../../dist/engine/dialect.js";
import { XmlNode } from "../../../../dist/engine/xml/node.js";
import { parseFragment } from "../../../../dist/engine/xml/parse.js";
import { serializeToString } from "../../../../dist/engine/xml/serialize/index.js";
import { toTree } from "../../../../dist/engine/xml/xml.js";
import { XPathError } from "../../../../dist/engine/xpath/error.js";
import { compileXPath } from "../../../../dist/engine/xpath/index.js";
import { compileRegex } from "../../../../dist/engine/xpath/regex/index.js";
import { describe, effectiveBoolean, stringValueOf } from "../../../../dist/engine/xpath/runtime/items.js";
import { canonicalLines, firstDifference } from "../canonical.js";
import { uriIn } from "../catalog.js";
import { FAILED, OTHER_CODE, PASSED } from "../report.js";

const BEST_FIRST = [PASSED, OTHER_CODE, FAILED];

const failedIf = (cause) => (cause === undefined ? { status: PASSED } : { status: FAILED, cause });
const judgeParts = (assertion, outcome) =>
  assertion
    .elements()
    .map((part) => judge(part, outcome))
    .toSorted((a, b) => BEST_FIRST.indexOf(a.status) - BEST_FIRST.indexOf(b.status));

/** These apply after an error too. */
const ON_OUTCOME = {
  "all-of": (assertion, outcome) => judgeParts(assertion, outcome).at(-1),
  "any-of": (assertion, outcome) => judgeParts(assertion, outcome)[0],
  error: judgeError,
  "assert-serialization-error"(assertion, outcome) {
    try {
      if (!outcome.thrown) serialized(outcome);
    } catch (thrown) {
      return judgeError(assertion, { thrown });
    }
    return judgeError(assertion, outcome);
  },
};

/** Whether the result is as the assertion's text says. */
const TESTS = {
  assert: (text, outcome) => effectiveBoolean(evaluate(text, outcome)),
  "assert-true": (_, { result }) => result.length === 1 && result[0] === true,
  "assert-false": (_, { result }) => result.length === 1 && result[0] === false,
  "assert-empty": (_, { result }) => result.length === 0,
  "assert-count": (text, { result }) => result.length === Number(text),
  "assert-type": (text, outcome) => evaluate(`$result instance of ${text}`, outcome)[0],
  "assert-eq": (text, outcome) =>
    outcome.result.length === 1 && evaluate(`deep-equal($result, (${text})) or $result eq (${text})`, outcome)[0],
  "assert-deep-eq": (text, outcome) => evaluate(`deep-equal($result, (${text}))`, outcome)[0],
  "assert-permutation"(text, outcome) {
    const copies = (items) => `count((${items})[deep-equal(., $item)])`;
    const hasEach = `every $item in $result satisfies ${copies("$result")} eq ${copies(text)}`;
    return evaluate(`count($result) eq count((${text})) and (${hasEach})`, outcome)[0];
  },
};

/** Each gives the cause of a failure, or undefined. */
const COMPARISONS = {
  not(assertion, outcome) {
    const [{ status, isUndecided, cause }] = judgeParts(assertion, outcome);
    if (isUndecided) return cause;
    return status === FAILED ? undefined : "`not` holds";
  },
  "assert-string-value"(assertion, { result }) {
    const normalizes = ["true", "1"].includes(assertion.attribute("normalize-space"));
    const prepared = (text) => (normalizes ? text.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "") : text);
    return firstDifference(
      prepared(result.map((item) => stringValueOf(item)).join(" ")),
      prepared(assertion.stringValue),
    );
  },
  "assert-xml"(assertion, { result }) {
    const prefixes = assertion.attribute("ignore-prefixes") !== "true";
    const expected = textOf(assertion).replace(/^\s*<\?xml\s[^>]*>/, "");
    const linesOf = (text) => canonicalLines(parseFragment(text), { prefixes });
    return firstDifference(linesOf(serializeToString(documentOf(result))), linesOf(expected));
  },
  "serialization-matches"(assertion, outcome) {
    const text = serialized(outcome);
    const pattern = textOf(assertion);
    const matches = text.search(compileRegex(pattern, assertion.attribute("flags") ?? "")) >= 0;
    return matches ? undefined : `«${pattern}» does not match «${text.slice(0, 400)}»`;
  },
};

/** An outcome has the `statics` of its expression, and a `result` or else what was `thrown`. */
export function judge(assertion, outcome) {
  const kind = assertion.name.local;
  try {
    if (kind in ON_OUTCOME) return ON_OUTCOME[kind](assertion, outcome);
    if (outcome.thrown) return failedIf(describeThrown(outcome.thrown));
    if (kind in COMPARISONS) return failedIf(COMPARISONS[kind](assertion, outcome));
    const text = assertion.stringValue;
    return failedIf(TESTS[kind](text, outcome) ? undefined : `${kind} «${text.trim()}», got ${shown(outcome.result)}`);
  } catch (thrown) {
    return { ...failedIf(`in ${kind}: ${describeThrown(thrown)}`), isUndecided: true };
  }
}

export function describeThrown(thrown) {
  if (thrown instanceof XPathError) return `${thrown.code} ${thrown.message}`;
  const [message, ...frames] = String(thrown.stack ?? thrown).split("\n", 3);
  return `crash: ${message} ${frames.join("").replace(/file:\S*\/dist\//g, "")}`;
}

/** Only an XPathError is an error that a case can expect. */
function judgeError(assertion, { result, thrown }) {
  const expected = assertion.attribute("code");
  if (!thrown) return failedIf(`expected ${expected}, got ${shown(result)}`);
  const cause = `expected ${expected}, got ${describeThrown(thrown)}`;
  if (!(thrown instanceof XPathError)) return failedIf(cause);
  const names = ["*", thrown.code, `Q{${thrown.qname.uri}}${thrown.qname.local}`];
  return names.includes(expected) ? { status: PASSED } : { status: OTHER_CODE, cause };
}

function evaluate(expression, { result, statics, dynamic }) {
  const options = { ...statics, defaultCollation: undefined, dialect: STANDARD, variables: ["result"] };
  const item = result.length === 1 ? result[0] : undefined;
  return compileXPath(expression, options)(item, { variables: new Map([["result", result]]), dynamic });
}

function serialized(outcome) {
  return evaluate("serialize($result, map { 'method': 'xml' })", outcome)[0];
}

/** Serialization 3.1, section 2. */
function documentOf(items) {
  return toTree((out) => {
    for (const [index, item] of items.entries()) {
      if (item instanceof XmlNode) item.copyTo(out);
      else out.text(`${index > 0 && !(items[index - 1] instanceof XmlNode) ? " " : ""}${stringValueOf(item)}`);
    }
  });
}

function shown(items) {
  const first = items
    .slice(0, 6)
    .map((item) => (typeof item === "string" ? `«${item.slice(0, 200)}»` : describe(item)));
  return `(${first.join(", ")}${items.length > first.length ? ", …" : ""})`;
}

/** The content of an element of the catalog, or of the file that it names. */
export function textOf(element) {
  const file = uriIn(element, "file");
  return file === undefined ? element.stringValue : readFileSync(new URL(file), "utf8");
}
