import { setTimeout } from "node:timers/promises";
import { Dice } from "./dice.js";
import { DOCUMENTS, Inputs, RECORDS } from "./inputs.js";
import { DROPS, KILLS } from "./mishaps.js";
import { Visitor } from "./visitor.js";
import { visit } from "./visits.js";

const VISITORS = 8;
const EDIT_MS = 200;
const DROP_MS = 300;
const KILL_MS = 8000;
const SHOWN_FAULTS = 20;
/** Each group is edited as often as the next. */
const EDITED = [DOCUMENTS, DOCUMENTS, DOCUMENTS, RECORDS, ["row"], ["large"], ["stylesheet", "sitemap"]];

/** Visitors, an editor, a dropper of connections and a killer of threads, all at once. */
export class Load {
  /** What has been done, by its name in the report. */
  counts = new Map();
  wrong = 0;
  #world;
  #seed;
  #signal;

  constructor(sites, seed, signal) {
    this.#world = { sites, inputs: new Inputs(sites) };
    this.#seed = seed;
    this.#signal = signal;
  }

  /** Goes on until the signal, with at most `rate` visits a second. */
  async run(rate) {
    const { inputs } = this.#world;
    await inputs.edit("row");
    const visits = { "Requests checked": visit };
    const edits = { Edits: ({ dice }) => inputs.edit(dice.pick(dice.pick(EDITED))) };
    await Promise.all([
      ...Array.from({ length: VISITORS }, (_, index) => this.#act(`visitor${index}`, (1000 * VISITORS) / rate, visits)),
      this.#act("editor", EDIT_MS, edits),
      this.#act("dropper", DROP_MS, DROPS, "Connections dropped "),
      this.#act("killer", KILL_MS, KILLS, "Threads killed "),
    ]);
  }

  /** Does the deeds in turn, one in each period. */
  async #act(actor, periodMs, deeds, heading = "") {
    const visitor = new Visitor(this.#world, new Dice(this.#seed, actor));
    const turns = Object.entries(deeds).map(([name, deed]) => [heading + name, deed]);
    for (const [name] of turns) this.counts.set(name, 0);
    for (let turn = 0; !this.#signal.aborted; turn++) {
      const [name, deed] = turns[turn % turns.length];
      await Promise.all([deed(visitor).catch((error) => this.#note(error)), setTimeout(periodMs)]);
      this.counts.set(name, this.counts.get(name) + 1);
    }
    visitor.leave();
  }

  #note(error) {
    if (++this.wrong <= SHOWN_FAULTS) console.error(`soak: wrong: ${error.message}`);
  }
}
