import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { startAddress } from "../tools/build/addresses.js";
import { Output } from "../tools/build/output.js";
import { Progress } from "../tools/build/progress.js";
import { readRecord, recordPath, setupOf, writeRecord } from "../tools/build/record.js";
import { problemsOf, summaryOf } from "../tools/build/report.js";
import { type Result, Run } from "../tools/build/run.js";
import { ImagoError, messageOf } from "../base/errors.js";
import type { SiteOptions } from "../site/options.js";
import { OpenSite } from "../site/site.js";
import { onInterrupt } from "./interruption.js";

const MOST_AT_ONCE = 16;

/** Writes a static copy of a site. False if a link is broken or the copy is not whole. */
export async function build(options: SiteOptions, out: string, paths: readonly string[]): Promise<boolean> {
  const url = paths.find((path) => /^https?:\/\//i.test(path));
  if (url)
    throw new ImagoError("IMAGO_CONFIGURATION", `${url} is a URL. Give a path in the site, such as /index.html.`);
  const started = performance.now();
  const progress = new Progress();
  const site = new OpenSite({ ...options, logDestination: progress.log });
  try {
    const output = await Output.open(out, site.services.files.settings);
    const result = await copy({ site, output, progress }, options, paths.length > 0 ? paths : ["/"]);
    const problems = problemsOf(result);
    if (problems.length > 0) process.stderr.write(`\n${problems.join("\n\n")}\n\n`);
    process.stdout.write(`${summaryOf(result, out, (performance.now() - started) / 1000)}\n`);
    return problems.length === 0;
  } finally {
    await site.close();
  }
}

async function copy(
  { site, output, progress }: { site: OpenSite; output: Output; progress: Progress },
  options: SiteOptions,
  paths: readonly string[],
): Promise<Result> {
  const { settings } = site.services.files;
  const queue = new PQueue({ concurrency: pagesAtOnce(options) });
  const stopListening = onInterrupt((exitCode) => {
    progress.stop();
    output.discardStaged();
    process.exit(exitCode);
  });
  try {
    const path = recordPath(settings, output.folder);
    const setup = await setupOf(settings, options);
    const run = new Run({ site, output, queue, progress, setup }, await readRecord(path));
    const result = await run.build(paths.map((each) => startAddress(each, site.basePath)));
    await writeRecord(path, result.record).catch((error: unknown) => {
      site.log.warn(
        `the next build will render every page, as no record can be kept (${messageOf(error)}). Use --state.`,
      );
    });
    return result;
  } finally {
    progress.stop();
    queue.clear();
    await queue.onIdle();
    await output.close();
    stopListening();
  }
}

/** Enough to keep the threads busy while files are written, and never more than the waiting line takes. */
function pagesAtOnce({ workers = availableParallelism() + 1, queue = MOST_AT_ONCE }: SiteOptions): number {
  return Math.max(1, Math.min(workers + 1, queue, MOST_AT_ONCE));
}
