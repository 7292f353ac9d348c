import { folderUri, resolveUri } from "../../../base/uri.js";
import type { Mistake } from "../../../engine/xslt/engine.js";
import { recordMistakes } from "../../../pipeline/mistakes.js";
import { addFile, type Dependencies, noDependencies } from "../../../sources/dependencies.js";
import { withoutCredentials } from "../../../sources/remote/credentials.js";
import { needsRevalidation } from "../../../sources/revalidation.js";
import type { Stamp } from "../../../sources/stamp.js";
import type { Plan } from "../../../pipeline/plan.js";
import type { Revalidate } from "../../../pipeline/cache/revalidations.js";
import type { Entry } from "../../../pipeline/cache/store.js";
import { ABSENT, type Contents } from "./contents.js";
import type { SharedFile, SharedPage } from "./format.js";
import type { Places } from "./places.js";

const LARGEST_BODY = 4 << 20;
const MOST_FILES = 5000;

/** Turns this server's entries into pages that any server can check, and such pages into entries. */
export class SharedPages {
  readonly #places: Places;
  readonly #contents: Contents;
  readonly #revalidate: Revalidate;

  constructor(places: Places, contents: Contents, revalidate: Revalidate) {
    this.#places = places;
    this.#contents = contents;
    this.#revalidate = revalidate;
  }

  /** Undefined if the entry cannot be shared. */
  async pageOf(entry: Entry, plan: Plan): Promise<SharedPage | undefined> {
    if (!("output" in entry)) return undefined;
    const { output, digest, headers, dependencies } = entry;
    const { body, contentType, redirect } = output;
    const { urls, versions, remote, expires, showsFileTimes, postedNamespaces, mistakes } = dependencies;
    if (!(body instanceof Uint8Array) || body.length > LARGEST_BODY || redirect || postedNamespaces) return undefined;
    if ([...urls.keys()].some((url) => withoutCredentials(url) !== url)) return undefined;
    const files = await this.#filesOf([...dependencies.files, ...moduleFilesOf(plan)], showsFileTimes);
    if (!files) return undefined;
    const folder = folderUri(this.#places.root);
    const shown = [Buffer.from(body.buffer, body.byteOffset, body.length), ...Object.values(headers)];
    return {
      body,
      contentType,
      digest,
      headers,
      root: this.#places.shownIn(shown, files) ? this.#places.root : undefined,
      files,
      urls: [...urls],
      records: [...versions].map(([uri, version]) => [uri, version.digest]),
      remote,
      expires: Number.isFinite(expires) ? expires : undefined,
      mistakes: mistakes && moved([...mistakes.values()], (uri) => uri.replace(folder, "./")),
    };
  }

  /** Undefined unless this server would make the same page now. `selector` is what the page read of the request. */
  async entryOf(page: SharedPage, selector: readonly string[]): Promise<Entry | undefined> {
    const { body, contentType, digest, headers, root, expires = Number.POSITIVE_INFINITY } = page;
    if (expires <= Date.now() || (root !== undefined && root !== this.#places.root)) return undefined;
    const dependencies: Dependencies = {
      ...noDependencies(),
      urls: new Map(page.urls),
      // With no edition, each record is read and compared: the two servers may have different stores.
      versions: new Map(page.records.map(([uri, digest]) => [uri, { digest, edition: "" }])),
      remote: page.remote,
      requestKeys: new Set(selector),
      expires,
    };
    const matches = await Promise.all(page.files.map((file) => this.#matches(file, dependencies)));
    if (matches.includes(false)) return undefined;
    if (needsRevalidation(dependencies) && !(await this.#revalidate(dependencies))) return undefined;
    const folder = folderUri(this.#places.root);
    const mistakes = moved(page.mistakes ?? [], (uri) => resolveUri(uri, folder));
    recordMistakes(dependencies, mistakes);
    return { output: { body, contentType }, digest, headers, dependencies };
  }

  /** Undefined if a file is no longer the one that was read, as its digest would then vouch for another page. */
  async #filesOf(read: readonly (readonly [string, Stamp])[], withFacts = false): Promise<SharedFile[] | undefined> {
    if (read.length > MOST_FILES) return undefined;
    const files = await Promise.all(
      read.map(async ([path, stampWhenRead]): Promise<SharedFile | undefined> => {
        const { stamp, content, refused, facts } = await this.#contents.look(path, true);
        if (stamp !== stampWhenRead || content === undefined) return undefined;
        return { ...this.#places.of(path), content, refused, facts: withFacts ? facts : undefined };
      }),
    );
    return files.every((file) => file !== undefined) ? files : undefined;
  }

  /** Compares a file with this server's copy, and records that as read. Where it may mean two, neither may differ. */
  async #matches(file: SharedFile, dependencies: Dependencies): Promise<boolean> {
    let found = file.content === ABSENT;
    for (const path of this.#places.pathsOf(file)) {
      const { stamp, content, refused, facts } = await this.#contents.look(path, file.refused);
      addFile(dependencies, path, stamp);
      // On one machine, the absolute path may lead to the other server's copy, which this one may not read.
      const isOthers = content === undefined && found && file.content !== ABSENT;
      if (content === ABSENT || isOthers) continue;
      if (content !== file.content || refused !== file.refused || (file.facts ?? facts) !== facts) return false;
      found = true;
    }
    if (file.facts !== undefined) dependencies.showsFileTimes = true;
    return found;
  }
}

function moved(mistakes: readonly Mistake[], move: (uri: string) => string): Mistake[] {
  return mistakes.map((each) => ({ ...each, location: { ...each.location, uri: move(each.location.uri) } }));
}

function moduleFilesOf({ scope, stages, last }: Plan): (readonly [string, Stamp])[] {
  const declarations = [...[...stages, last].map((step) => step.declaration), ...(scope.classes ?? [])];
  return [...declarations, ...Object.values(last.serializers ?? {})].flatMap(({ module }) => module?.files ?? []);
}
