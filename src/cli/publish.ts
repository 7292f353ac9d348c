import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ImagoError } from "../base/errors.js";
import type { Log } from "../base/log.js";
import { deliver } from "../features/publish/deliver.js";
import type { SiteOptions } from "../site/options.js";
import { describeError } from "../site/report.js";
import { withDocument } from "./document.js";
import { onInterrupt } from "./interruption.js";
import { print } from "./print.js";

interface PublishFlags {
  readonly toolchain: string;
  readonly out: string;
  /** Each is name=value. */
  readonly param: readonly string[];
}

/** Compiles one document into a folder. False if it fails, and then the folder is as it was. */
export function publish(options: SiteOptions, file: string, { toolchain, out, param }: PublishFlags): Promise<boolean> {
  const parameters = Object.fromEntries(param.map(parameterOf));
  return withDocument(options, file, async ({ publisher, source, log }) => {
    const staged = await mkdtemp(join(tmpdir(), "imago-publish-"));
    const interruption = new AbortController();
    const stopListening = onInterrupt(() => interruption.abort());
    try {
      const reporter = { progress: () => {}, log: (line: string) => logLine(line, log) };
      const publication = { id: source, source, toolchain, parameters };
      const outputs = await publisher.compile(publication, staged, reporter, interruption.signal);
      await deliver(outputs, staged, out, file);
      await print(`Wrote ${outputs.length === 1 ? join(out, outputs[0]) : `${outputs.length} files to ${out}`}\n`);
      return true;
    } catch (error) {
      process.stderr.write(`imago: ${describeError(ImagoError.from(error))}\n`);
      return false;
    } finally {
      await rm(staged, { recursive: true, force: true });
      stopListening();
    }
  });
}

/** A line that is more than information starts with its level. */
function logLine(line: string, log: Log): void {
  const level = (["warn", "error"] as const).find((each) => line.startsWith(`${each}: `));
  if (level) log[level](line.slice(`${level}: `.length));
  else log.info(line);
}

function parameterOf(text: string): [name: string, value: string] {
  const mark = text.indexOf("=");
  if (mark > 0) return [text.slice(0, mark), text.slice(mark + 1)];
  throw new ImagoError("IMAGO_BAD_PUBLICATION", `--param ${text} is not of the form name=value.`);
}
