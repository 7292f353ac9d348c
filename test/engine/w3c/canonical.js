// Reduces a tree to a list of lines that are equal when the canonical forms of the XML are.
import { XmlNode } from "../../../dist/engine/xml/node.js";
import { COMMENT, ELEMENT, PROCESSING_INSTRUCTION, TEXT } from "../../../dist/engine/xml/tree.js";

/** Without `prefixes`, neither prefixes nor namespace nodes count. White space around the outermost nodes never does. */
export function canonicalLines(tree, { prefixes }) {
  const nameOf = ({ name }) => `${name.uri && `{${name.uri}}`}${prefixes ? name.lexical : name.local}`;

  function linesOf(node) {
    const value = JSON.stringify(node.kind === ELEMENT ? "" : node.stringValue);
    if (node.kind === COMMENT) return [`<!--${value}-->`];
    if (node.kind === PROCESSING_INSTRUCTION) return [`<?${node.name.local} ${value}?>`];
    if (node.kind !== ELEMENT) return [value];
    const attributes = node.attributes().map((each) => `${nameOf(each)}=${JSON.stringify(each.stringValue)}`);
    const bindings = prefixes ? [...node.namespaces.bindings].map(([prefix, uri]) => `xmlns:${prefix}=${uri}`) : [];
    const start = [nameOf(node), ...attributes.toSorted(), ...bindings.toSorted()];
    return [`<${start.join(" ")}>`, ...node.children().flatMap(linesOf), `</${node.name.local}>`];
  }

  const isSpace = (node) => node.kind === TEXT && /^[ \t\r\n]*$/.test(node.stringValue);
  return new XmlNode(tree).children().flatMap((node) => (isSpace(node) ? [] : linesOf(node)));
}

/** Says where two lists of lines, or two strings, first differ. Undefined if they do not. */
export function firstDifference(actual, expected) {
  let at = 0;
  while (at < actual.length && actual[at] === expected[at]) at++;
  if (at === actual.length && at === expected.length) return undefined;
  if (typeof actual !== "string") return firstDifference(...[actual, expected].map((each) => around(each, at)));
  const [got, wanted] = [actual, expected].map((each) => each.slice(Math.max(0, at - 40), at + 60));
  return `got «${got}», expected «${wanted}»`;
}

function around(lines, at) {
  return lines.slice(Math.max(0, at - 2), at + 3).join("");
}
