import { statSync } from "node:fs";
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { failureOf, importDefinition } from "../../components/custom/modules.js";
import { VERSION_QUERY } from "../../components/custom/resolve-hook.js";
import { ImagoError } from "../../base/errors.js";
import { hearReads, type RecordChange, type RecordListener } from "./events.js";
import { Watch } from "./watch.js";
import { describeError } from "../../site/report.js";
import type { Services } from "../../site/services.js";
import { recordSettingsOf } from "./settings.js";

/** Starts a site's listeners and mirrors. The result stops them. */
export async function followRecords(
  { files: { settings: site }, log }: Services,
  given: readonly RecordListener[],
): Promise<() => Promise<void>> {
  const { listeners: paths, mirrors, hearsReads } = recordSettingsOf(site);
  const listeners = given.map((each) => checked(each, "each of recordListeners"));
  for (const path of paths) listeners.push(await loadListener(path, relative(site.root, path)));

  const tell = (call: (listener: RecordListener) => unknown): void => {
    for (const listener of listeners) {
      new Promise((done) => done(call(listener))).catch((thrown) => {
        log.error(`a record listener failed: ${describeError(failureOf(thrown))}`);
      });
    }
  };
  const tellsChanges = listeners.some((each) => each.change);
  const onChange = (change: RecordChange): void => tell((each) => each.change?.(change));
  const needsWatch = tellsChanges || mirrors.length > 0;
  const watch = needsWatch ? new Watch({ site, tellsChanges }, log, onChange) : undefined;
  // A mirror catches up by itself, but a listener would miss what changes before the first look.
  if (tellsChanges) await watch?.ready;
  let stopHearing = hearsReads ? hearReads(site, (read) => tell((each) => each.read?.(read))) : undefined;
  return async () => {
    stopHearing?.();
    stopHearing = undefined;
    await watch?.close();
  };
}

function checked(value: unknown, what: string): RecordListener {
  const listener = (value ?? {}) as RecordListener;
  const methods = [listener.read, listener.change].filter((each) => each !== undefined);
  if (methods.length > 0 && methods.every((each) => typeof each === "function")) return listener;
  throw new ImagoError("IMAGO_CONFIGURATION", `${what} must be an object with a function read(), change() or both.`);
}

async function loadListener(path: string, name: string): Promise<RecordListener> {
  const mistake = (problem: string): ImagoError =>
    new ImagoError("IMAGO_CONFIGURATION", `the listener ${name} ${problem}`, { uri: "cocoon.xconf" });
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw mistake("is no file. Give its path from the site's folder.");
  const url = pathToFileURL(path).href + VERSION_QUERY + Math.floor(stats.mtimeMs);
  const definition = await importDefinition(url).catch((thrown) => {
    throw mistake(`cannot be loaded: ${describeError(failureOf(thrown))}`);
  });
  return checked(definition, `the default export of ${name}`);
}
