import { resolve } from "node:path";
import { addAbortSignal } from "node:stream";
import { counted } from "../../base/wording.js";
import { catalogsOf, readXconf } from "../../config/xconf.js";
import { layoutOf } from "../../features/records/fields.js";
import { importRecords } from "../../features/records/import.js";
import { interruptible } from "../interruption.js";
import { print } from "../print.js";
import { ImportMeter } from "./import-meter.js";
import { type StoreFlags, withStore } from "./site-store.js";

export interface ImportFlags extends StoreFlags {
  readonly collection: string;
  readonly record: string;
  readonly id?: string;
  /** Each is name=XPATH. */
  readonly field?: string[];
}

export function importFile(file: string, flags: ImportFlags): Promise<void> {
  const layout = layoutOf(flags);
  const outcome = file === "-" ? "Nothing was imported." : "The same command resumes the import.";
  return interruptible(outcome, async (signal) => {
    const input = file === "-" ? addAbortSignal(signal, process.stdin) : file;
    const root = resolve(flags.site);
    const catalogs = catalogsOf(readXconf(root), root);
    const meter = new ImportMeter();
    const { name, length } = await withStore(flags, (store) =>
      importRecords(store, {
        name: flags.collection,
        layout,
        input,
        catalogs,
        signal,
        onProgress: (now) => meter.show(now),
      }),
    ).finally(() => meter.stop());
    await print(`Imported ${counted(length, "record")} into ${name}.\n`);
  });
}
