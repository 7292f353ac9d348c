import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { IMAGO } from "../program.js";
import { ask } from "./client.js";
import { largeFile } from "./large-file.js";

const SITE = new URL("site/", import.meta.url);
const PARAGRAPHS = [5, 20, 20, 60, 60, 200, 200, 1500];

export const DOCUMENTS = PARAGRAPHS.map((_, index) => `doc${index}`);
export const RECORDS = Array.from({ length: 20 }, (_, index) => `item${index}`);

const filledIn = (name) => (version) => readFileSync(new URL(name, SITE), "utf8").replaceAll("@VERSION@", version);
const record = (id, version) => `<item id="${id}"><name>${id}</name><mark>[${id}=${version}]</mark></item>`;

function document(name, paragraphs, version) {
  const paragraph = "<p>Lorem ipsum dolor sit amet, <em>consectetur</em> adipiscing élit &amp; sed do eiusmod.</p>\n";
  return `<document>${paragraph.repeat(paragraphs)}<p>[${name}=${version}]</p></document>`;
}

/** For each input that is a file: its name, and its content in a given version. */
const FILES = {
  sitemap: ["sitemap.xmap", filledIn("sitemap.xmap")],
  stylesheet: ["imported.xsl", filledIn("imported.xsl")],
  large: ["large.bin", largeFile],
  ...Object.fromEntries(
    DOCUMENTS.map((name, index) => [name, [`${name}.xml`, (version) => document(name, PARAGRAPHS[index], version)]]),
  ),
};

/** By renaming, so that no reader can rightly see half a file. */
function save(folder, input, version) {
  const [name, content] = FILES[input];
  writeFileSync(join(folder, "draft"), content(version));
  renameSync(join(folder, "draft"), join(folder, name));
}

/** Writes the site, with version 0 of its files and records. */
export function layOutSite(folder) {
  cpSync(SITE, folder, { recursive: true });
  for (const input of Object.keys(FILES)) save(folder, input, 0);
  const layout = ["--collection", "items", "--record", "/items/item", "--id", "@id"];
  execFileSync(process.execPath, [IMAGO, "records", "import", "-", "--site", folder, ...layout], {
    input: `<items>${RECORDS.map((id) => record(id, 0)).join("")}</items>`,
    stdio: "pipe",
  });
}

function change({ folder, server }, input, version) {
  if (input in FILES) return save(folder, input, version);
  if (input === "row") return ask(server, `sql/${version}`, { method: "POST" });
  return ask(server, `_imago/api/records/items/records/${input}`, {
    method: "PUT",
    headers: { authorization: `Bearer ${process.env.IMAGO_TOKEN}`, "content-type": "application/xml" },
    body: record(input, version),
  });
}

/** Edits what pages are made from, and knows which versions a response may show. */
export class Inputs {
  #sites;
  #begun = {};
  #finished = {};

  constructor(sites) {
    this.#sites = sites;
  }

  /** Edits of a record or the row must not overlap. Those of files cannot, as they are made without a pause. */
  async edit(input) {
    const version = (this.#begun[input] ?? 0) + 1;
    this.#begun[input] = version;
    await Promise.all(this.#sites.map((site) => change(site, input, version)));
    this.#finished = { ...this.#finished, [input]: version };
  }

  /**
   * Call it before a request is sent, and its result after the response has come. That gives an input's versions from
   * the last edit that had finished before to the last that has begun since.
   */
  watch() {
    const finished = this.#finished;
    return (input) => ({ oldest: finished[input] ?? 0, newest: this.#begun[input] ?? 0 });
  }
}
