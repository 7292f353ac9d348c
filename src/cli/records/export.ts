import { createWriteStream, statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { PassThrough, Readable, type Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { syncToDisk } from "../../base/durable.js";
import { ImagoError } from "../../base/errors.js";
import { exportRecords } from "../../features/records/export.js";
import type { RecordStore } from "../../features/records/store.js";
import { realPathOf } from "../../base/paths.js";
import { interruptible } from "../interruption.js";
import { print } from "../print.js";
import { printableXml } from "./output.js";
import { type StoreFlags, withStore } from "./site-store.js";

export function exportCollection(name: string, { out, ...flags }: StoreFlags & { out?: string }): Promise<void> {
  return withStore(flags, async (store) => {
    if (out === undefined) return exportThrough(store, name, new PassThrough(), printDocument);
    const through = out.endsWith(".gz") ? createGzip() : new PassThrough();
    await interruptible(`${out} is as it was.`, (signal) =>
      exportThrough(store, name, through, (document) => writeWhole(document, out, signal)),
    );
  });
}

/** The reader of the stream decides the outcome: it gets the export's failure, and may stop early without one. */
async function exportThrough(
  store: RecordStore,
  name: string,
  through: Transform,
  read: (document: Readable) => Promise<void>,
): Promise<void> {
  const writing = exportRecords(store, name, through).then(
    () => through.end(),
    (error) => through.destroy(error),
  );
  try {
    await read(through);
  } finally {
    through.destroy();
    await writing;
  }
}

function printDocument(document: Readable): Promise<void> {
  return print(process.stdout.isTTY ? Readable.from(forTerminal(document)) : document).catch((error) => {
    throw explained(error, "standard output");
  });
}

async function* forTerminal(document: Readable): AsyncGenerator<string> {
  for await (const text of document.setEncoding("utf8")) yield printableXml(text);
}

/** The file gets its name only once it is whole. */
async function writeWhole(document: Readable, out: string, signal: AbortSignal): Promise<void> {
  const target = realPathOf(resolve(out));
  const draft = join(dirname(target), `.imago-${process.pid}-export`);
  try {
    const old = statSync(target, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw unwritable(out, `it is ${old.isDirectory() ? "a folder" : "no ordinary file"}`);
    await pipeline(document, createWriteStream(draft, { mode: old?.mode, flush: true }), { signal });
    await rename(draft, target);
    await syncToDisk(dirname(target));
  } catch (error) {
    await Promise.allSettled([rm(draft)]);
    throw explained(error, out);
  }
}

/** The system's message ends with the name of the draft, which would mean nothing to the user. */
function explained(error: unknown, out: string): unknown {
  return error instanceof Error && "syscall" in error ? unwritable(out, error.message.split(",")[0]) : error;
}

function unwritable(out: string, cause: string): ImagoError {
  return new ImagoError("IMAGO_CONFIGURATION", `${out} cannot be written: ${cause}. Give another --out.`);
}
