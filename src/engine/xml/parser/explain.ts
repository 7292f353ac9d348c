import type { ImagoError, Location } from "../../../base/errors.js";
import { BARE_AMPERSAND, forbiddenCharacter, forbiddenReference, REFERENCE } from "../dtd/syntax.js";
import { type Input, illFormed } from "../input.js";

export interface OpenTag {
  readonly name: string;
  readonly offset: number;
  /** Takes the place of the offset when the input has slid past the tag. */
  location?: Location;
}

/** Where saxes stood when it gave up. */
export interface Failure {
  readonly message: string;
  readonly input: Input;
  /** The end of the last thing that was read whole. */
  readonly mark: number;
  /** The offset after the last character read. */
  readonly position: number;
  /** The element that was closed last, rightly or not. */
  readonly closed: OpenTag | undefined;
  readonly innermost: OpenTag | undefined;
}

type Explanation = readonly [message: string, where: number | Location];

const STRAY_AMPERSAND = new RegExp(`&(?!(?:${REFERENCE});)`, "u");
const END_OF_INPUT = /^(?:unclosed tag|unexpected end|document must contain a root)/;
/** What text brings along when it is pasted from a page, or when files are joined. */
const INVISIBLE = /[\u00A0\u2000-\u200B\u202F\u3000\uFEFF]/;
const UNFINISHED = [
  ["<!--", `this comment is not closed. End it with "-->".`],
  ["<![CDATA[", `this CDATA section is not closed. End it with "]]>".`],
  ["<!DOCTYPE", `the DOCTYPE is not closed. Check its quotes, and end it with ">" or "]>".`],
  ["<?", `this processing instruction is not closed. End it with "?>".`],
  ["<", `this tag is not closed. Check its quotes, and end it with ">".`],
];

/** Plainer words for the messages of saxes, by how they start. */
const REWORDED = [
  ["documents may contain only one root", "a document has only one top element. Wrap them all in one."],
  ["unquoted attribute value", `an attribute's value must stand in straight quotes, " or '.`],
  ["attribute without value", `an attribute needs a value, as in checked="checked".`],
  ["disallowed character in tag name", `this is not a valid tag. Write &lt; for the character "<" itself.`],
  ["disallowed character in attribute name", `this cannot stand in a tag. Look for a missing quote or ">".`],
  ["malformed comment", `a comment may not hold "--".`],
  ["the string", `text may not hold "]]>". Write ]]&gt; instead.`],
  ["incorrect syntax", `"<!" must start a comment, <![CDATA[ or <!DOCTYPE (in capitals).`],
  ["inappropriately located doctype", "a DOCTYPE may stand only once, before the top element of the main document."],
  ["encoding value must match", `the encoding's name cannot hold this character. Write it as in encoding="UTF-8".`],
  ["empty entity name", BARE_AMPERSAND],
];

/** Says what is wrong in words for whoever edits the document, at the place that they must mend. */
export function explain(failure: Failure): ImagoError {
  const [message, where] = END_OF_INPUT.test(failure.message) ? explainEnd(failure) : explainMiddle(failure);
  return illFormed(message, typeof where === "number" ? failure.input.locate(Math.max(where, 0)) : where);
}

function explainMiddle({ message, input, mark, position, closed }: Failure): Explanation {
  const { text } = input;
  const last = position - 1;
  const tagStart = text.lastIndexOf("<", last);
  const tag = text.slice(tagStart, position);
  if (message.startsWith("unexpected close tag") && closed) {
    const { name, offset, location = input.locate(offset) } = closed;
    const open = `<${name}> of line ${location.line}`;
    return [`${tag} comes while ${open} is still open. Close it with </${name}>, or write <${name}/>.`, tagStart];
  }
  if (message.startsWith("unmatched closing tag")) return [`${tag} has no start tag.`, tagStart];
  if (message.includes("XML declaration must") && message.includes("at the start")) {
    const remedy = "Remove what stands before it, blank lines and spaces too.";
    return [`the XML declaration (<?xml …?>, in small letters) must be the very first thing. ${remedy}`, tagStart];
  }
  if (message.startsWith("text data outside")) {
    const start = mark + Math.max(text.slice(mark).search(/[^ \t\n]/), 0);
    if (INVISIBLE.test(text.charAt(start))) return [invisible(text[start]), start];
    return ["text stands outside the top element. Remove it, or check that the file is XML.", start];
  }
  if (message.startsWith("malformed character entity")) {
    const start = text.lastIndexOf("&#", last);
    const reference = text.slice(start + 1, last);
    return [/^#\w+$/.test(reference) ? forbiddenReference(reference) : BARE_AMPERSAND, start];
  }
  if (message === "disallowed character.") {
    if (text[last] !== "<") return [forbiddenCharacter(text[last]), last];
    return [`an attribute value cannot hold "<". Write &lt; instead, or add the missing quote.`, last];
  }
  if (message.startsWith("disallowed character") && INVISIBLE.test(text[last])) return [invisible(text[last]), last];
  return [REWORDED.find(([start]) => message.startsWith(start))?.[1] ?? message, last];
}

function invisible(character: string): string {
  const what = character === "\uFEFF" ? "byte order mark" : "special space, such as a no-break space,";
  return `an invisible ${what} stands here. Delete it, or type a plain space in its place.`;
}

/** Whatever is left open swallows the rest of the text, so the fault lies just after the mark. */
function explainEnd({ input, mark, innermost }: Failure): Explanation {
  const rest = input.text.slice(mark);
  const start = rest.search(/\S/);
  const ampersand = /^\s*<[!?]/.test(rest) ? -1 : rest.search(STRAY_AMPERSAND);
  if (ampersand >= 0) return [BARE_AMPERSAND, mark + ampersand];
  const unfinished = UNFINISHED.find(([opening]) => rest.startsWith(opening, start));
  if (unfinished) return [unfinished[1], mark + start];
  if (innermost) {
    const { name, offset, location } = innermost;
    return [`<${name}> is never closed. Add </${name}>.`, location ?? offset];
  }
  return [input.text.trim() === "" ? "the document is empty." : "the document has no element.", mark];
}
