import type { EntityLoader } from "../xml/parse.js";
import { resolveUri } from "./uri.js";

/** The file access that DTDs, entities and catalogs need. Every read is recorded as a dependency. */
export interface EntityFiles {
  /** Reads a file through the guard. Throws if it is missing or refused. */
  readGuarded(uri: string): Uint8Array;
  /** Reads a file for the server's own use, wherever it lies. */
  readOwn(uri: string): Uint8Array | undefined;
  /** Reuses what `make` gave on this thread, until a file that it read changes. */
  remember<T extends object>(key: string, make: (files: EntityFiles) => T): T;
}

export function entityLoader(files: EntityFiles, _catalogs: readonly string[]): EntityLoader {
  return ({ systemId, baseUri }) => {
    const uri = resolveUri(systemId, baseUri);
    return { uri, bytes: files.readGuarded(uri) };
  };
}
