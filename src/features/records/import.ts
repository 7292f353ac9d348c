import { type ErrorCode, ImagoError } from "../../base/errors.js";
import { checkCollectionName, DuplicateId } from "./faults.js";
import { splitInBatches } from "./split/batches.js";
import { documentBlocks, inputUri, openFile, type RawInput } from "./split/input.js";
import { type SplitRow, unpackRows } from "./split/packed-rows.js";
import type { Checkpoint } from "./split/splitter.js";
import type { CollectionInfo, Draft, Layout, RecordStore } from "./store.js";

/** The same input would fail in the same way, so there is nothing to resume. */
const FAULTS_OF_INPUT: readonly ErrorCode[] = [
  "IMAGO_ILL_FORMED",
  "IMAGO_ENCODING",
  "IMAGO_RECORDS",
  "IMAGO_LIMIT",
  "IMAGO_BAD_SOURCE",
];

interface ImportProgress {
  /** Of the input as it is given, packed or not. */
  readonly bytes: number;
  readonly totalBytes?: number;
  readonly records: number;
  /** How many of the records an earlier run stored. */
  readonly resumed: number;
}

interface ImportOptions {
  readonly name: string;
  readonly layout: Layout;
  /** The path of a file, whose import resumes; or a stream, which leaves nothing if it fails. */
  readonly input: string | AsyncIterable<Uint8Array>;
  /** The site's, for the DTDs and entities of a file. */
  readonly catalogs?: readonly string[];
  /** In milliseconds since 1970. */
  readonly expires?: number;
  readonly signal?: AbortSignal;
  /** Called at the start, with what an earlier run did, and after each batch. */
  readonly onProgress?: (progress: ImportProgress) => void;
}

interface Bookmark {
  readonly bytes: number;
  readonly checkpoint?: Checkpoint;
  /** Set when all that is left to do is to publish. */
  readonly tail?: string;
}

/** Splits a document into a collection, which takes the place of any of that name once it is whole. */
export async function importRecords(store: RecordStore, options: ImportOptions): Promise<CollectionInfo> {
  const { name, layout, input, expires } = options;
  checkCollectionName(name);
  const raw: RawInput = typeof input === "string" ? await openFile(input) : { chunks: input };
  try {
    const draft = await store.draft(name, { layout, source: raw.version, expires });
    try {
      return await draft.publish(await fill(draft, raw, options));
    } catch (error) {
      const isHopeless = error instanceof ImagoError && FAULTS_OF_INPUT.includes(error.code);
      if (isHopeless || raw.version === undefined) await draft.discard();
      throw error;
    } finally {
      await draft.close();
    }
  } finally {
    await raw.close?.();
  }
}

/** Stores the records that the draft lacks, and gives the markup after the last. */
async function fill(
  draft: Draft,
  raw: RawInput,
  { layout, catalogs, signal, onProgress }: ImportOptions,
): Promise<string> {
  const uri = inputUri(raw.file);
  const resumed = draft.resumed?.length ?? 0;
  let bookmark: Bookmark = draft.resumed ? JSON.parse(draft.resumed.bookmark) : { bytes: 0 };
  let records = resumed;
  const report = () => onProgress?.({ bytes: bookmark.bytes, totalBytes: raw.size, records, resumed });
  report();
  if (bookmark.tail !== undefined) return bookmark.tail;

  const splitting = { layout, file: raw.file, catalogs, from: bookmark.checkpoint };
  const batches = splitInBatches(documentBlocks(raw), splitting, signal);
  for await (const { ancestors, packedRows, checkpoint, tail, bytes } of batches) {
    const rows = unpackRows(packedRows);
    bookmark = { bytes, checkpoint, tail };
    await draft.append({ ancestors, rows, bookmark: JSON.stringify(bookmark) }).catch((error: unknown) => {
      throw error instanceof DuplicateId ? explainDuplicate(error, rows, layout, uri) : error;
    });
    records += rows.length;
    report();
    signal?.throwIfAborted();
  }
  return bookmark.tail ?? "";
}

function explainDuplicate({ id, position }: DuplicateId, rows: SplitRow[], layout: Layout, uri: string): ImagoError {
  const message = `an earlier record has the id "${id}" too. Choose an id other than ${layout.id}, or none to number the records.`;
  return new ImagoError("IMAGO_RECORDS", message, { uri, line: rows[position - rows[0].position].line });
}
