import type { QName } from "../names.js";
import { type HtmlElement, htmlElement } from "./html-vocabulary.js";

/** All that the writers need of a name, worked out once. */
export interface Tag {
  readonly name: QName;
  readonly isAscii: boolean;
  /** `<name` */
  readonly start: Uint8Array;
  /** `</name>` */
  readonly end: Uint8Array;
  /** ` name="` */
  readonly attribute: Uint8Array;
  readonly lowerCase: string;
  readonly html: HtmlElement;
}

const encoder = new TextEncoder();
const tags: (Tag | undefined)[] = [];

export function tagOf(name: QName): Tag {
  return tags[name.code] ?? addTag(name);
}

function addTag(name: QName): Tag {
  const { lexical, code } = name;
  const tag = {
    name,
    isAscii: Buffer.byteLength(lexical) === lexical.length,
    start: encoder.encode(`<${lexical}`),
    end: encoder.encode(`</${lexical}>`),
    attribute: encoder.encode(` ${lexical}="`),
    lowerCase: lexical.toLowerCase(),
    html: htmlElement(name),
  };
  // A wide gap would turn the array into a dictionary.
  while (tags.length < code) tags.push(undefined);
  tags[code] = tag;
  return tag;
}
