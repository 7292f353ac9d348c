// Follows the collections for listeners and mirrors. It is a process of its own so that no page waits when it does,
// and so that it can be stopped in mid-query.
import { setTimeout } from "node:timers/promises";
import { databaseOf, recordSettingsOf } from "./settings.js";
import { messageOf } from "../../base/errors.js";
import type { Log } from "../../base/log.js";
import { QueryError } from "../../components/sql/connection.js";
import { Mirror } from "./mirror.js";
import { openRecords } from "./open.js";
import type { FromWatch, WatchSetup } from "./watch.js";
import { ChangeFeed } from "./watch-feed.js";

const POLL_MS = { least: 200, most: 5000 };
/** A look at hundreds of collections takes long, and must not keep a core busy. */
const REST_PER_LOOK = 20;
const RETRY_MS = 1000;

/** Does some work, and tells whether more may be waiting. */
type Step = () => Promise<boolean>;

function send(message: FromWatch): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

const logAt = (level: keyof Log) => (message: string) => void send({ type: "log", level, message });
const log: Log = { debug: logAt("debug"), info: logAt("info"), warn: logAt("warn"), error: logAt("error") };

/** The step never rejects, and rests after a failure. A run of failures with one cause is logged once. */
function retrying(what: string, step: Step): Step {
  let failure: { readonly cause: string; readonly time: number } | undefined;
  return async () => {
    if (failure && performance.now() < failure.time + RETRY_MS) return false;
    try {
      const hasMore = await step();
      if (failure) log.info(`${what} works again`);
      failure = undefined;
      return hasMore;
    } catch (thrown) {
      const cause = (thrown instanceof QueryError && thrown.detail) || messageOf(thrown);
      if (cause !== failure?.cause) log.error(`${what} is held up, and keeps trying: ${cause}`);
      failure = { cause, time: performance.now() };
      return false;
    }
  };
}

async function takeTurns(steps: readonly Step[]): Promise<never> {
  for (;;) {
    const started = performance.now();
    let hasMore = false;
    for (const step of steps) if (await step()) hasMore = true;
    const rest = Math.max(POLL_MS.least, REST_PER_LOOK * (performance.now() - started));
    await setTimeout(hasMore ? 0 : Math.min(rest, POLL_MS.most));
  }
}

async function start({ site, tellsChanges }: WatchSetup): Promise<void> {
  const store = openRecords(site);
  if (tellsChanges) {
    const feed = new ChangeFeed(store, (changes) => send({ type: "changes", changes }));
    const step = retrying("listening for changes to records", () => feed.step());
    await step();
    void takeTurns([step]);
  }
  void send({ type: "ready" });
  // The mirrors of one database take turns, since each would only wait for the other's lock.
  const byDatabase = new Map<string, Step[]>();
  for (const settings of recordSettingsOf(site).mirrors) {
    const { collection, source, table } = settings;
    const mirror = new Mirror(store, settings, log);
    const step = retrying(`the mirror of "${collection}" to "${table}" in "${source.name}"`, () => mirror.step());
    byDatabase.set(databaseOf(source), [...(byDatabase.get(databaseOf(source)) ?? []), step]);
  }
  for (const steps of byDatabase.values()) void takeTurns(steps);
}

// These reach the server's whole process group, and the server first finishes its requests.
process.on("SIGINT", () => {}).on("SIGTERM", () => {});
process.on("disconnect", () => process.exit());
process.once("message", start);
