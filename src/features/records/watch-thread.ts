// The entry of the thread that follows the collections for listeners and mirrors.
import { setTimeout } from "node:timers/promises";
import { databaseOf, recordSettingsOf } from "./settings.js";
import { messageOf } from "../../base/errors.js";
import type { Log } from "../../base/log.js";
import { QueryError } from "../../components/sql/connection.js";
import type { SiteSettings } from "../../config/settings.js";
import { performTasks } from "../../threads/inside.js";
import type { Caller } from "../../threads/task.js";
import type { RecordChange } from "./events.js";
import { Mirror } from "./mirror.js";
import { openRecords } from "./open.js";
import { ChangeFeed } from "./watch-feed.js";

const POLL_MS = { least: 200, most: 5000 };
/** A look at hundreds of collections takes long, and must not keep a core busy. */
const REST_PER_LOOK = 20;
const RETRY_MS = 1000;

/** Does some work, and tells whether more may be waiting. */
type Step = () => Promise<boolean>;

export interface WatchSetup {
  readonly site: SiteSettings;
  readonly tellsChanges: boolean;
}

interface Server {
  ready(): void;
  changes(changes: readonly RecordChange[]): void;
}

/** The step never rejects, and rests after a failure. A run of failures with one cause is logged once. */
function retrying(what: string, log: Log, step: Step): Step {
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

/** Goes on until the thread is stopped. */
export async function follow({ site, tellsChanges }: WatchSetup, server: Caller<Server>, log: Log): Promise<void> {
  const rounds: Step[][] = [];
  const store = openRecords(site);
  if (tellsChanges) {
    const feed = new ChangeFeed(store, (changes) => server.ask("changes", changes));
    const step = retrying("listening for changes to records", log, () => feed.step());
    await step();
    rounds.push([step]);
  }
  server.tell("ready");
  // The mirrors of one database take turns, since each would only wait for the other's lock.
  const byDatabase = new Map<string, Step[]>();
  for (const settings of recordSettingsOf(site).mirrors) {
    const { collection, source, table } = settings;
    const mirror = new Mirror(store, settings, log);
    const step = retrying(`the mirror of "${collection}" to "${table}" in "${source.name}"`, log, () => mirror.step());
    byDatabase.set(databaseOf(source), [...(byDatabase.get(databaseOf(source)) ?? []), step]);
  }
  await Promise.all([...rounds, ...byDatabase.values()].map(takeTurns));
}

performTasks((_setup, log) => log);
