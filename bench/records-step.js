import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { exportRecords } from "../dist/features/records/export.js";
import { layoutOf } from "../dist/features/records/fields.js";
import { importRecords } from "../dist/features/records/import.js";
import { openRecords } from "../dist/features/records/open.js";
import { navigate } from "../dist/features/records/record.js";
import { searchRecords } from "../dist/features/records/search.js";
import { idOfPosition, seededRandom, VOCABULARY, wordOfRank } from "./records-file.js";

// One step of the `records` workload, which prints its result as JSON. A wrong answer is an error, never a figure.

const NAME = "catalogue";
const FETCHES = 5000;
const SEARCHES = 300;
/** In 2 million records, a word of this rank is in about 600, and the last in about 60. */
const FIRST_RARE_RANK = 10_000;
const COMMON_RANKS = 100;

const [step, file] = process.argv.slice(2);
// Not an argument, since it may hold a password.
const store = openRecords(JSON.parse(process.env.RECORDS_PLACE));
const random = seededRandom(7);
const between = (first, last) => first + Math.floor(random() * (last - first + 1));
const rareWord = () => wordOfRank(between(FIRST_RARE_RANK, VOCABULARY));

async function timesOf(count, work) {
  const times = [];
  while (times.length < count) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return times;
}

async function timeFetches() {
  const { length } = await store.info(NAME);
  return timesOf(FETCHES, async () => {
    const id = idOfPosition(between(1, length));
    const { record } = await store.read(NAME, (view) => navigate(view, { id }));
    if (!record.xml.startsWith(`<Page id="${id}">`)) throw new Error(`the record ${id} is wrong: ${record.xml}`);
  });
}

async function timeSearches(chooseWords) {
  let found = 0;
  const times = await timesOf(SEARCHES, async () => {
    const words = chooseWords();
    const { hits } = await searchRecords(store, NAME, words.join(" "), { offset: 0, size: 10 });
    const wrong = hits.find(({ record }) => !words.every((word) => record.xml.includes(word)));
    if (wrong) throw new Error(`"${words.join(" ")}" found ${wrong.record.xml}`);
    found += hits.length;
  });
  if (found === 0) throw new Error("no search found anything");
  return times;
}

const STEPS = {
  async import() {
    const layout = layoutOf({ record: "/RDF/*", id: "@id" });
    return { records: (await importRecords(store, { name: NAME, layout, input: file })).length };
  },

  async read() {
    const samples = {
      "Fetch by id, with siblings, parent and root": await timeFetches(),
      "Search for a rare word, 10 hits with snippets": await timeSearches(() => [rareWord()]),
      "Search for a rare and a common word": await timeSearches(() => [
        rareWord(),
        wordOfRank(between(1, COMMON_RANKS)),
      ]),
    };
    return { samples };
  },

  async export() {
    const [exported, original] = [createHash("sha1"), createHash("sha1")];
    await exportRecords(store, NAME, exported);
    await pipeline(createReadStream(file), original, { end: false });
    if (exported.digest("hex") !== original.digest("hex")) throw new Error("the export differs from the input");
    return {};
  },
};

const result = await STEPS[step]();
await store.close();
console.log(JSON.stringify({ ...result, peak: process.resourceUsage().maxRSS * 1024 }));
