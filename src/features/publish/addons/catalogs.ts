import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { currentLimits } from "../../../base/limits.js";
import { noDependencies } from "../../../sources/dependencies.js";
import { type EntityFiles, entityLoader, openCatalog } from "../../../sources/entities.js";
import { readOwnFile } from "../../../sources/file-source.js";
import { schemeOf } from "../../../base/uri.js";
import { resolveInCatalogs } from "../../../engine/xml/catalog/resolve.js";
import type { EntityLoader } from "../../../engine/xml/parse.js";

/** As libxml2 finds them: XML_CATALOG_FILES, with spaces between, takes the place of /etc/xml/catalog. */
export function systemCatalogs(): string[] {
  const names = (process.env.XML_CATALOG_FILES ?? "/etc/xml/catalog").split(/\s+/).filter(Boolean);
  return names.map((name) => (schemeOf(name) ? name : pathToFileURL(resolve(name)).href));
}

/** A list of catalogs, each read at most once. */
export class Catalogs {
  readonly #uris: readonly string[];
  readonly #remembered = new Map<string, object>();
  readonly #answers = new Map<string, string | undefined>();

  constructor(uris: readonly string[]) {
    this.#uris = uris;
  }

  resolve(uri: string): string | undefined {
    if (!this.#answers.has(uri)) {
      const files = this.#files(() => new Uint8Array());
      const answer = resolveInCatalogs(this.#uris, (catalog) => openCatalog(files, catalog), undefined, [uri]);
      this.#answers.set(uri, answer);
    }
    return this.#answers.get(uri);
  }

  entityLoader(readGuarded: EntityFiles["readGuarded"]): EntityLoader {
    return entityLoader(this.#files(readGuarded), this.#uris);
  }

  #files(readGuarded: EntityFiles["readGuarded"]): EntityFiles {
    const files: EntityFiles = {
      readGuarded,
      readOwn: (uri) =>
        schemeOf(uri) === "file" ? readOwnFile(uri, noDependencies(), currentLimits()) : readGuarded(uri),
      remember: <T extends object>(key: string, make: (files: EntityFiles) => T): T => {
        if (!this.#remembered.has(key)) this.#remembered.set(key, make(files));
        return this.#remembered.get(key) as T;
      },
    };
    return files;
  }
}
