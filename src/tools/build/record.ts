import { hash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import writeFileAtomic from "write-file-atomic";
import type { SiteSettings } from "../../config/settings.js";
import { readXconf } from "../../config/xconf.js";
import type { SiteOptions } from "../../site/options.js";
import { readWebXml } from "../../site/web-xml/read.js";
import type { Stamp } from "../../sources/stamp.js";
import type { Page } from "./page.js";

const FORMAT = 1;

export interface WrittenFile {
  readonly stamp: Stamp;
  readonly digest: string;
  /** Stands for the body and the changes to its links. */
  readonly recipe: string;
}

/** What a run leaves for the next one into the same folder. */
export interface BuildRecord {
  /** Stands for all that every page depends on. */
  readonly setup: string;
  readonly pages: readonly { readonly page: Page; readonly file: string }[];
  readonly files: readonly (readonly [name: string, file: WrittenFile])[];
}

export function digestOf(content: string | Buffer): string {
  return hash("sha256", content, "base64url");
}

export function recordPath(settings: SiteSettings, out: string): string {
  return join(settings.stateFolder, "build", `${hash("sha256", out).slice(0, 16)}.json.gz`);
}

export async function setupOf(settings: SiteSettings, { timeout, memory }: SiteOptions): Promise<string> {
  const { version } = JSON.parse(await readFile(new URL("../../../package.json", import.meta.url), "utf8"));
  const facts = [
    version,
    settings,
    [...settings.properties],
    readXconf(settings.root),
    readWebXml(settings),
    timeout,
    memory,
  ];
  return digestOf(JSON.stringify(facts));
}

/** A record that is missing, damaged or of another format is an empty one: everything is built, and nothing removed. */
export async function readRecord(path: string): Promise<BuildRecord> {
  const record: (BuildRecord & { format: number }) | undefined = await readFile(path)
    .then(promisify(gunzip))
    .then((bytes) => JSON.parse(bytes.toString()))
    .catch(() => undefined);
  return record?.format === FORMAT ? record : { setup: "", pages: [], files: [] };
}

export async function writeRecord(path: string, record: BuildRecord): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, await promisify(gzip)(JSON.stringify({ format: FORMAT, ...record })));
}
