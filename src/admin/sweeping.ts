import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FastifyInstance } from "fastify";
import { ImagoError } from "../base/errors.js";
import { describeError } from "../site/report.js";
import type { OpenSite } from "../site/site.js";
import { storeOf } from "../features/records/pages/scheme.js";
import { recordSettingsOf } from "../features/records/settings.js";

const INTERVAL_MS = 60_000;

/** Frees the space of expired collections and of uploads that a crash cut short: at the start, and now and then. */
export function sweepRecords(app: FastifyInstance, site: OpenSite): void {
  let timer: NodeJS.Timeout | undefined;
  let sweeping: Promise<void> | undefined;
  const sweep = async (): Promise<void> => {
    // Those of the current release.
    const { services, log } = site;
    try {
      const { settings } = services.files;
      // A site that has never stored anything need not load the engine.
      const mayHaveAny = recordSettingsOf(settings).database || existsSync(join(settings.stateFolder, "records"));
      if (mayHaveAny) await storeOf(services).sweep();
    } catch (error) {
      log.warn(`expired records are not removed: ${describeError(ImagoError.from(error))}`);
    }
    timer = setTimeout(begin, INTERVAL_MS).unref();
  };
  const begin = (): void => {
    sweeping = sweep();
  };
  app.addHook("onListen", async () => begin());
  app.addHook("onClose", async () => {
    await sweeping;
    clearTimeout(timer);
  });
}
