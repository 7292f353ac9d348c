import { isNotFound } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import { addDependencies, addFile, type Dependencies, noDependencies } from "../../sources/dependencies.js";
import type { EntityFiles } from "../../sources/entities.js";
import { readOwnFile } from "../../sources/file-source.js";
import { inStatedCharset } from "../../sources/remote/charset.js";
import { stampForReading } from "../../sources/stamp.js";
import { isRemote, pathOfUri, schemeOf } from "../../base/uri.js";

/** Makes the page depend on a file, which may be missing or, as a catalog is, kept from sources. */
export function dependOn(uri: string, context: Context): void {
  try {
    context.open(uri, uri).file();
  } catch (error) {
    if (!isNotFound(error)) throw error;
  }
}

/** What the documents of one search share: the catalogs, each with the files that it was made from. */
export type Remembered = Map<string, { readonly value: object; readonly dependencies: Dependencies }>;

/** Reads one document, with its DTD and entities, through a context, and lists those files for the index to keep. */
export class DocumentInputs implements EntityFiles {
  readonly dependencies: Dependencies = noDependencies();
  readonly #context: Context;
  readonly #remembered: Remembered;

  constructor(context: Context, remembered: Remembered) {
    this.#context = context;
    this.#remembered = remembered;
  }

  readGuarded(uri: string): Uint8Array {
    const source = this.#context.open(uri, uri);
    if (schemeOf(source.uri) === "file") {
      const path = pathOfUri(source.uri);
      addFile(this.dependencies, path, stampForReading(path).stamp);
    } else {
      this.dependencies.uncacheable ??= `${source.uri} is no file`;
    }
    const content = source.contentNow();
    return isRemote(uri) ? inStatedCharset(content, uri) : content.bytes;
  }

  fileUri(reference: string): string {
    return this.#context.open(reference, reference).uri;
  }

  readOwn(reference: string): Uint8Array | undefined {
    const uri = this.fileUri(reference);
    if (schemeOf(uri) !== "file") return this.readGuarded(uri);
    dependOn(uri, this.#context);
    return readOwnFile(uri, this.dependencies, this.#context.site.limits);
  }

  remember<T extends object>(key: string, make: (files: EntityFiles) => T): T {
    const known = this.#remembered.get(key);
    const inner = new DocumentInputs(this.#context, this.#remembered);
    const dependencies = known?.dependencies ?? inner.dependencies;
    try {
      const value = (known?.value as T | undefined) ?? make(inner);
      this.#remembered.set(key, { value, dependencies });
      return value;
    } finally {
      addDependencies(this.dependencies, dependencies);
    }
  }
}
