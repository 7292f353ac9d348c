import { unescape as percentDecode } from "node:querystring";
import { ImagoError } from "../../../base/errors.js";

/** All that follows the name is the id: slashes, `?` and `#` too. */
const PARTS = /^records:\/\/?([^/]*)(?:\/(.*))?$/is;

/** `records:/NAME/ID` is a record, `records:/NAME` a collection and `records:/` all of them. */
export interface RecordAddress {
  /** Empty for all collections. */
  readonly collection: string;
  readonly id?: string;
}

export function isRecordUri(uri: string): boolean {
  return /^records:/i.test(uri);
}

/** A percent sign that starts no escape stands for itself. */
export function parseRecordUri(uri: string): RecordAddress {
  const parts = PARTS.exec(uri.replace(/\p{Cs}/gu, "\uFFFD"));
  if (!parts) throw new ImagoError("IMAGO_BAD_SOURCE", `"${uri}" must have the form records:/NAME/ID.`);
  const [, name, id] = parts;
  return { collection: percentDecode(name), id: id && percentDecode(id) };
}

export function recordUri({ collection, id }: RecordAddress): string {
  return `records:/${encodeURIComponent(collection)}${id === undefined ? "" : `/${encodeURIComponent(id)}`}`;
}

/** Text that is to stand for itself in a `records:` URI. Slashes stay, as one value may give both name and id. */
export function escapeForRecordUri(text: string): string {
  return text.replace(/[%#?\s]/g, encodeURIComponent);
}
