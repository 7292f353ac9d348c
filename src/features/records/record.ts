import { ImagoError } from "../../base/errors.js";
import { Namespaces } from "../../engine/xml/namespaces.js";
import { rootElement, type XmlNode } from "../../engine/xml/node.js";
import { parseXml } from "../../engine/xml/parse.js";
import { noRecord } from "./faults.js";
import { extractorOf } from "./fields.js";
import { LONGEST_STRETCH, LONGEST_STRETCH_IN_WORDS } from "./split/limits.js";
import { Markup } from "./split/markup.js";
import type { Ancestor, Edit, Fields, Row, View } from "./store.js";

/** As `Markup` writes a start tag: the name, and then the declarations. */
const TAG_START = /^(<[^ \t\n/>]+)((?: xmlns(?::[^=]+)?="[^"]*")*)/;
const DECLARATION = / (xmlns[^=]*=)"[^"]*"/g;
const ROOT_KEY = 1;

export interface StoredRecord {
  readonly id: string;
  /** From 1. */
  readonly position: number;
  /** How many records come before it. */
  readonly offset: number;
  /** It stands alone, with the namespaces that are in scope in its document. */
  readonly xml: string;
  readonly fields: Fields;
}

interface Surrounded {
  readonly record: StoredRecord;
  /** The number of records in the collection. */
  readonly length: number;
  /** The nearest records that have the same parent. */
  readonly previous?: StoredRecord;
  readonly next?: StoredRecord;
  /** A record that is itself the root has neither. */
  readonly parent?: Ancestor;
  readonly root?: Ancestor;
}

export async function standAlone(view: View, rows: readonly Row[]): Promise<StoredRecord[]> {
  const extractor = extractorOf(view.info.layout);
  const inherited = new Map<number, string>();
  for (const { parent } of rows) {
    if (!inherited.has(parent)) inherited.set(parent, (await view.ancestor(parent))?.namespaces ?? "");
  }
  return rows.map(({ id, position, parent, xml: stored }) => {
    const xml = withNamespaces(stored, inherited.get(parent) ?? "");
    return { id, position, offset: position - 1, xml, fields: extractor.fieldsOf(elementOf(xml)) };
  });
}

export async function navigate(view: View, which: { id: string } | { position: number }): Promise<Surrounded> {
  const row = await find(view, which);
  const siblingOf = async (direction: 1 | -1): Promise<StoredRecord | undefined> => {
    const sibling = await view.sibling(row, direction);
    return sibling && (await standAlone(view, [sibling]))[0];
  };
  const [record] = await standAlone(view, [row]);
  const parent = await view.ancestor(row.parent);
  const root = row.parent > ROOT_KEY ? await view.ancestor(ROOT_KEY) : parent;
  return { record, length: view.info.length, previous: await siblingOf(-1), next: await siblingOf(1), parent, root };
}

/** Puts a document's element in the place of a record. Its names keep their meaning there. */
export async function replaceRecord(edit: Edit, row: Row, xml: string | Uint8Array): Promise<void> {
  const element = replacementOf(row, xml);
  const extractor = extractorOf(edit.info.layout);
  const id = extractor.idOf(element) ?? row.id;
  if (id !== row.id) {
    const message = `the record "${row.id}" would get the id "${id}". A record keeps its id: leave ${edit.info.layout.id} as it is.`;
    throw new ImagoError("IMAGO_RECORDS", message);
  }
  const parent = await edit.ancestor(row.parent);
  const markup = new Markup(parent ? elementOf(parent.xml).namespaces : Namespaces.NONE);
  element.copyTo(markup);
  if (markup.length > LONGEST_STRETCH) {
    throw new ImagoError(
      "IMAGO_RECORDS",
      `the record "${row.id}" would pass the limit of ${LONGEST_STRETCH_IN_WORDS}.`,
    );
  }
  await edit.replace(row.position, markup.take(), extractor.fieldsOf(element));
}

async function find(view: View, which: { id: string } | { position: number }): Promise<Row> {
  const { name, length } = view.info;
  if ("id" in which) {
    const row = await view.byId(which.id);
    if (row) return row;
    throw noRecord(name, which.id);
  }
  const [row] = Number.isSafeInteger(which.position) ? await view.at([which.position]) : [];
  if (row) return row;
  const message = `the collection "${name}" has no record at position ${which.position}. Positions run from 1 to ${length}.`;
  throw new ImagoError("IMAGO_NOT_FOUND", message);
}

function withNamespaces(xml: string, inherited: string): string {
  if (inherited === "") return xml;
  return xml.replace(TAG_START, (_, name: string, own: string) => {
    const overridden = new Set(Array.from(own.matchAll(DECLARATION), ([, attribute]) => attribute));
    const kept = inherited.replace(DECLARATION, (whole, attribute) => (overridden.has(attribute) ? "" : whole));
    return name + kept + own.replace(' xmlns=""', "");
  });
}

function elementOf(xml: string | Uint8Array, uri?: string): XmlNode {
  // A document that parses has an element.
  return rootElement(parseXml(xml, { uri })) as XmlNode;
}

function replacementOf(row: Row, xml: string | Uint8Array): XmlNode {
  try {
    return elementOf(xml, "input");
  } catch (error) {
    if (!(error instanceof ImagoError)) throw error;
    throw new ImagoError(
      "IMAGO_RECORDS",
      `the new XML of "${row.id}" cannot be read: ${error.message}`,
      error.location,
    );
  }
}
