import { readdirSync, readFileSync } from "node:fs";
import { decimal, median } from "../figures.js";

const entries = (server, folder) => readdirSync(`/proc/${server.pid}/${folder}`).length;

/** Counts the child processes that run, or else those that have ended and were not collected. */
function children({ pid }, zombies) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map(statusOf)
    .filter(([state, parent]) => Number(parent) === pid && (state === "Z") === zombies).length;
}

function statusOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  } catch {
    // It has gone since the listing.
    return [];
  }
}

/** A gauge grows if its late median passes its early one by more than `allowance`. */
const GAUGES = [
  { name: "Resident memory, MB", read: (server) => server.memory().resident / 1e6, allowance: (early) => early / 10 },
  // These allow for a few more render threads, which come and go with the load.
  { name: "Open files", read: (server) => entries(server, "fd"), allowance: () => 40 },
  { name: "Threads", read: (server) => entries(server, "task"), allowance: () => 5 },
  { name: "Child processes", read: (server) => children(server, false), allowance: () => 5 },
  { name: "Zombie processes", read: (server) => children(server, true), allowance: () => 0 },
];

/** Samples what one server holds. */
export class Gauges {
  #server;
  #samples = [];

  constructor(server) {
    this.#server = server;
  }

  sample() {
    this.#samples.push({ minute: performance.now() / 60_000, values: GAUGES.map(({ read }) => read(this.#server)) });
  }

  /** The first third of the run is left out, as caches and heaps fill in it. The second is early, and the third late. */
  findings() {
    const settled = this.#samples.slice(Math.floor(this.#samples.length / 3));
    const half = Math.floor(settled.length / 2);
    if (half === 0) return [];
    return GAUGES.map(({ name, allowance }, index) => {
      const points = settled.map(({ minute, values }) => ({ minute, value: values[index] }));
      const [early, late] = [points.slice(0, half), points.slice(half)].map((part) =>
        median(part.map(({ value }) => value)),
      );
      const slopes = points.slice(0, half).map((from, place) => slope(from, points[place + half]));
      const text = `${decimal(early, 0)} early, ${decimal(late, 0)} late; trend ${decimal(median(slopes), 1)} a minute`;
      return { name, text, grows: late - early > allowance(early) };
    });
  }
}

function slope(from, to) {
  return (to.value - from.value) / (to.minute - from.minute);
}
