import type { Content, Source } from "../../sources/source.js";
import { charsetOf } from "../../engine/xml/encoding.js";
import { decodeText } from "../../engine/xml/plain-text.js";

const NAMING = `in the generator's "encoding" parameter, such as windows-1252`;

export async function readText(source: Source, encoding?: string): Promise<string> {
  return textOf(await source.content(), source.uri, encoding);
}

/** The step's `encoding` counts for more than the charset of a response. */
export function textOf({ bytes, contentType }: Content, uri: string, encoding?: string): string {
  return decodeText(bytes, { uri, encoding: encoding || charsetOf(contentType), naming: NAMING });
}
