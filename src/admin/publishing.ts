import type { RedisOptions } from "../features/redis/settings.js";
import { ImagoError, messageOf } from "../base/errors.js";
import { hasOwnAddons, hasQueue } from "../features/publish/places.js";
import type { Compiler, Publication } from "../features/publish/publication.js";
import type { PublicationState, Publications } from "../features/publish/publications.js";
import type { LivePublisher } from "../features/publish/live-publisher.js";
import type { PublicationSettings } from "../features/publish/settings.js";
import type { SiteOptions } from "../site/options.js";
import { describeError } from "../site/report.js";
import type { OpenSite } from "../site/site.js";
import { OnDemand } from "./on-demand.js";

/** A server's add-ons, queue and worker. Without a Redis, a site that publishes nothing opens none of them. */
export class Publishing {
  readonly #site: OpenSite;
  readonly #options: RedisOptions;
  readonly #publisher: OnDemand<LivePublisher>;
  readonly #queue = new OnDemand(() => this.#openQueue());

  constructor(site: OpenSite, options: SiteOptions & RedisOptions) {
    this.#site = site;
    this.#options = options;
    this.#publisher = new OnDemand(async () => {
      const { openLivePublisher } = await import("../features/publish/live-publisher.js");
      return openLivePublisher(options, site.log);
    });
  }

  /** Goes on with the jobs that were accepted earlier or elsewhere, and logs what is wrong with the site's add-ons. */
  async start(): Promise<void> {
    const { root } = this.#site.services.files.settings;
    const report = (error: unknown): void => this.#report(error);
    await Promise.all([this.existingQueue().catch(report), hasOwnAddons(root) && this.publisher().catch(report)]);
  }

  publisher(): Promise<LivePublisher> {
    return this.#publisher.get();
  }

  /** Undefined if nothing was ever submitted. Reading makes no file, so it works on a read-only site. */
  async existingQueue(): Promise<Publications | undefined> {
    return this.#options.redis || hasQueue(this.#site.services.files.settings.stateFolder)
      ? this.#queue.get()
      : undefined;
  }

  async submit(publication: Publication): Promise<PublicationState> {
    return (await this.#queueFor(publication)).submit(publication);
  }

  async runNow(publication: Publication): Promise<PublicationState> {
    if (!(await this.#settings()).immediate) {
      throw new ImagoError(
        "IMAGO_BAD_PUBLICATION",
        'The mode "immediate" is off. Leave out "mode", or put <publications immediate="true"/> in cocoon.xconf.',
      );
    }
    return (await this.#queueFor(publication)).runNow(publication);
  }

  /** The worker stops first, as its jobs need the add-ons. */
  async close(): Promise<void> {
    await this.#queue.close();
    await this.#publisher.close();
  }

  async #queueFor(publication: Publication): Promise<Publications> {
    await (await this.publisher()).check(publication);
    return this.#queue.get();
  }

  async #openQueue(): Promise<Publications> {
    const { Publications } = await import("../features/publish/publications.js");
    const { jobs, lease } = await this.#settings();
    const compiler: Compiler = { compile: async (...job) => (await this.publisher()).compile(...job) };
    const { stateFolder } = this.#site.services.files.settings;
    const redis = (await import("../features/redis/settings.js")).redisSettingsOf(this.#options);
    if (redis) {
      const shared = await Publications.onRedis(redis, stateFolder, compiler, this.#site.log, lease);
      // No request waits for a slow Redis here. A server that cannot run jobs still takes them, for the others to run.
      shared.startWorker(jobs).catch((error) => this.#report(error));
      return shared;
    }
    const queue = Publications.open(stateFolder, compiler, this.#site.log, lease);
    try {
      await queue.startWorker(jobs);
      return queue;
    } catch (error) {
      await queue.close();
      if (error instanceof ImagoError) throw error;
      const remedy = "Choose a folder that can be written with --state.";
      throw new ImagoError("IMAGO_STORE", `The state folder cannot be used: ${messageOf(error)}. ${remedy}`);
    }
  }

  #report(error: unknown): void {
    this.#site.log.error(describeError(ImagoError.from(error)));
  }

  async #settings(): Promise<PublicationSettings> {
    const { publicationSettings } = await import("../features/publish/settings.js");
    return publicationSettings(this.#site.services.files.settings.root);
  }
}
