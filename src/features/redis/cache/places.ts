import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { namesBelow } from "../../../base/paths.js";
import { pathOfUri, schemeOf } from "../../../base/uri.js";

const STOCK_FOLDER = fileURLToPath(new URL("../../../../sitemaps", import.meta.url));

/** A file, named so that a server with the site in another folder finds its own copy. */
export interface Place {
  /** The site's folder, or that of Imago's own sitemaps. */
  readonly from: "site" | "stock";
  readonly path: string;
  /** For a file outside both. Nothing tells whether the site names it in this way or from its own folder. */
  readonly absolute?: string;
}

export class Places {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  of(path: string): Place {
    const inSite = namesBelow(this.root, path);
    if (inSite) return { from: "site", path: inSite.join("/") };
    const inStock = namesBelow(STOCK_FOLDER, path);
    if (inStock) return { from: "stock", path: inStock.join("/") };
    return { from: "site", path: relative(this.root, path).replaceAll(sep, "/"), absolute: path };
  }

  /** The files of this server that a place may mean. */
  pathsOf({ from, path, absolute }: Place): string[] {
    const own = resolve(join(from === "site" ? this.root : STOCK_FOLDER, path));
    return absolute === undefined || absolute === own ? [own] : [own, absolute];
  }

  /** For keys. */
  nameOf(uri: string): string {
    if (schemeOf(uri) !== "file") return uri;
    const { from, path } = this.of(pathOfUri(uri));
    return `${from}:${path}`;
  }

  /** Whether any of `contents` spells out the site's folder, or the folder of one of `places` that lies outside it. */
  shownIn(contents: readonly (string | Buffer)[], places: readonly Place[] = []): boolean {
    const folders = new Set([this.root, ...places.flatMap(({ absolute }) => (absolute ? dirname(absolute) : []))]);
    const spellings = new Set([...folders].flatMap((folder) => [folder, pathToFileURL(folder).pathname]));
    return [...spellings].some((spelling) => contents.some((content) => content.includes(spelling)));
  }
}
