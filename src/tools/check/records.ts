import { ImagoError, type Location } from "../../base/errors.js";
import { checkCollectionName } from "../../features/records/faults.js";
import { parseRecordUri, recordUri } from "../../features/records/pages/uri.js";
import { blanksIn, knownStart } from "./blanks.js";
import { contextAt, type Place, report } from "./place.js";

/** Checks a `records:` source, as far as it is known. What is missing may yet be imported, and so is only a warning. */
export async function checkRecords(place: Place, src: string, location: Location, takesAll = false): Promise<void> {
  if (knownStart(src) !== src && !knownStart(src).includes("/")) return;
  const { collection, id } = parseRecordUri(src);
  if (blanksIn(collection).length > 0) return;
  if (!id && !takesAll) {
    throw new ImagoError("IMAGO_NOT_FOUND", `${src} names no record. Add an id, or use the records generator.`);
  }
  if (collection) checkCollectionName(collection);
  if (place.guarded) return;
  const exists = (uri: string): Promise<boolean> => contextAt(place).open(uri).exists();
  const warn = (message: string): void =>
    report(place, { severity: "warning", code: "IMAGO_NOT_FOUND", message, location });
  if (!(await exists(recordUri({ collection })))) {
    warn(`there is no collection "${collection}". Make it with "imago records import", or correct the src.`);
  } else if (id && blanksIn(id).length === 0 && !(await exists(src))) {
    warn(`the collection "${collection}" has no record "${id}". Correct the src.`);
  }
}
