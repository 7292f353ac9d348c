import { TreeBuilder } from "../../xml/builder.js";
import { qname } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import type { Receiver } from "../../xml/receiver.js";
import { FN_NAMESPACE } from "../context.js";
import type { Regex } from "../regex/index.js";

// F&O 5.6.6.

const [RESULT, MATCH, NON_MATCH, GROUP] = ["analyze-string-result", "match", "non-match", "group"].map((local) =>
  qname(local, FN_NAMESPACE),
);
const NUMBER = qname("nr");

/** The regular expression does not match the empty string. */
export function analyzeString(text: string, { regex, parents }: Regex): XmlNode {
  const out = new TreeBuilder(undefined, false);
  out.startElement(RESULT);
  let at = 0;
  for (const match of text.matchAll(new (regex.constructor as RegExpConstructor)(regex, `${regex.flags}d`))) {
    writeNonMatch(text.slice(at, match.index), out);
    out.startElement(MATCH);
    writeGroup(match, 0, parents, out);
    out.endElement();
    at = match.index + match[0].length;
  }
  writeNonMatch(text.slice(at), out);
  out.endElement();
  return new XmlNode(out.finish());
}

function writeNonMatch(text: string, out: Receiver): void {
  if (text === "") return;
  out.startElement(NON_MATCH);
  out.text(text);
  out.endElement();
}

/** Writes the text of a group that took part in the match, with the groups inside it. */
function writeGroup(match: RegExpExecArray, group: number, parents: readonly number[], out: Receiver): void {
  const spans = match.indices as [start: number, end: number][];
  let [at] = spans[group];
  for (let inner = group + 1; inner < spans.length; inner++) {
    if (parents[inner] !== group || !spans[inner]) continue;
    out.text(match.input.slice(at, spans[inner][0]));
    out.startElement(GROUP);
    out.attribute(NUMBER, String(inner));
    writeGroup(match, inner, parents, out);
    out.endElement();
    at = spans[inner][1];
  }
  out.text(match.input.slice(at, spans[group][1]));
}
