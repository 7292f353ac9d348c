import { ImagoError } from "../../../base/errors.js";
import { pastLimit } from "../../../base/limits.js";
import { declare } from "../../../pipeline/declaration.js";
import type { Plan, Step } from "../../../pipeline/plan.js";
import { Exchange } from "../../../site/exchange/exchange.js";
import { requestDataOf } from "../../../site/messages.js";
import type { SiteOptions } from "../../../site/options.js";
import type { Services } from "../../../site/services.js";
import { startServices } from "../../../site/start.js";
import type { Dependencies } from "../../../sources/dependencies.js";
import { Snapshot } from "../../../sources/stamp.js";
import type { Reporter } from "../publication.js";
import { PROGRESS_MARK, TASK_READER, type Task } from "./task.js";

const THREAD_ENTRY = new URL("./thread.js", import.meta.url);
/** Only cocoon: sources use the cache. */
const CACHE_SIZE = 8 << 20;

export interface Performed {
  readonly result: unknown;
  /** The paths of the files that were read, or looked for. */
  readonly files: readonly string[];
  readonly versions: Dependencies["versions"];
}

/**
 * Performs one task at a time, with services of its own. So its log is that task's, stopping it stops no other, and
 * what it may read stays closed to pages.
 */
export class Runner {
  readonly #services: Services;
  #reporter: Reporter | undefined;

  constructor(options: SiteOptions, catalogs: readonly string[]) {
    const logDestination = { write: (line: string) => this.#report(JSON.parse(line)) };
    this.#services = startServices(
      { ...options, workers: 2, cacheSize: CACHE_SIZE, logLevel: "info", logDestination },
      { threadEntry: THREAD_ENTRY, catalogs, deadline: "publication-timeout" },
    );
  }

  async perform(task: Task, reporter?: Reporter): Promise<Performed> {
    this.#reporter = reporter;
    const exchange = new Exchange(this.#services, requestDataOf({ url: "/" }, ""), new Snapshot());
    const answer = await exchange.runPlan(this.#planOf(task)).finally(() => {
      this.#reporter = undefined;
    });
    const outcome = "outcome" in answer ? answer.outcome : undefined;
    if (outcome && "error" in outcome) throw this.#failureOf(ImagoError.fromData(outcome.error), task);
    const body = outcome && "output" in outcome ? outcome.output.body : undefined;
    if (!(outcome && body instanceof Uint8Array)) throw new ImagoError("IMAGO_INTERNAL", "a task gave no result.");
    const { files, versions } = outcome.dependencies;
    return { result: JSON.parse(new TextDecoder().decode(body)), files: [...files.keys()], versions };
  }

  close(): Promise<void> {
    return this.#services.close();
  }

  #report({ level, msg }: { level: string; msg: string }): void {
    if (msg.startsWith(PROGRESS_MARK)) this.#reporter?.progress(Number(msg.slice(PROGRESS_MARK.length)));
    else this.#reporter?.log(level === "info" ? msg : `${level}: ${msg}`);
  }

  #planOf(task: Task): Plan {
    const location = { uri: TASK_READER };
    const stepOf = (className: string, parameters: Step["parameters"]): Step => {
      const configuration = { name: className, attributes: {}, text: "", children: [] };
      const declaration = declare(className, className, configuration, location, this.#services.listener.warn);
      return { declaration, src: "", parameters, untrusted: [], location };
    };
    return {
      scope: this.#services.rootScope,
      stages: [],
      last: stepOf(TASK_READER, { task: JSON.stringify(task) }),
      pipeline: stepOf("NonCaching", {}),
    };
  }

  /** In an author's terms: without the plan, which is no part of any sitemap. */
  #failureOf(error: ImagoError, { source }: Task): ImagoError {
    if (error.code === "IMAGO_TIMEOUT") {
      return pastLimit("publication-timeout", this.#services.files.settings.limits, "the add-on", {
        location: { uri: source },
        advice: "Look for an endless template.",
      });
    }
    const trail = error.trail.filter(({ location }) => location.uri !== TASK_READER);
    return ImagoError.fromData({ ...error.toData(), trail });
  }
}
