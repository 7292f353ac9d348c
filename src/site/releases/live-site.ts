import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { SiteSettings } from "../../config/settings.js";
import { ImagoError } from "../../base/errors.js";
import { namesBelow } from "../../base/paths.js";
import type { SiteRequest, SiteResponse } from "../messages.js";
import { openSite } from "../open.js";
import type { SiteOptions } from "../options.js";
import { Releases } from "./releases.js";
import type { OpenSite, Watched } from "../site.js";

export interface LiveSite {
  /** Each of its members is that of the current release. */
  readonly site: OpenSite;
  readonly releases: Releases<OpenSite>;
}

/** Opens a site that is to stay open. If a link leads to its folder, each release is opened as a restart would. */
export async function openLiveSite(options: SiteOptions, onSwap?: () => void): Promise<LiveSite> {
  const releases = await Releases.open<OpenSite>(options, async (release, previous) => {
    if (!previous) return openSite(release);
    if (!options.pipelines) await refuseLostSitemap(previous, release.folder);
    onSwap?.();
    const site = await openSite(release);
    previous.log.info(`serving the release at ${release.folder}`);
    warnOfStoredData(site);
    return site;
  });
  if (!releases.maySwap) return { site: releases.current, releases };
  warnOfStoredData(releases.current);
  return { site: standInFor(releases), releases };
}

function settingsOf(site: OpenSite): SiteSettings {
  return site.services.files.settings;
}

/** A release that is still being copied, or has lost its sitemap, must not give its sources away. */
async function refuseLostSitemap(previous: OpenSite, root: string): Promise<void> {
  const { FOLDER_SITEMAP, rootSitemapOf } = await import("../options.js");
  const wasPlain = previous.services.rootScope.uri === pathToFileURL(FOLDER_SITEMAP).href;
  if (wasPlain || rootSitemapOf(root) !== FOLDER_SITEMAP) return;
  const message = `the release ${root} has no sitemap.xmap. To serve its files as they are, restart Imago.`;
  throw new ImagoError("IMAGO_CONFIGURATION", message);
}

function warnOfStoredData(site: OpenSite): void {
  const { root, stateFolder, dataSources } = settingsOf(site);
  if (namesBelow(root, stateFolder)) {
    site.log.warn(
      "the state folder is in this release, and would be deleted with it. Name a lasting one with --state.",
    );
  }
  for (const { name, file } of dataSources) {
    if (!file || !namesBelow(root, file)) continue;
    const remedy = "If pages write to it, keep the file outside the releases, and link to it or name it there.";
    site.log.warn(`the data source "${name}" is ${file} in this release, and the next has its own. ${remedy}`);
  }
}

function standInFor(releases: Releases<OpenSite>): OpenSite {
  async function answer<Answer>(
    request: SiteRequest,
    ask: (site: OpenSite) => Promise<Answer>,
    responseOf: (answer: Answer) => SiteResponse,
  ): Promise<Answer> {
    const isRepeatable = ["GET", "HEAD", undefined].includes(request.method);
    for (;;) {
      const result = await releases.use(async (site) => {
        const given = await ask(site);
        const response = responseOf(given);
        if (!(isRepeatable && mayHaveLostFiles(response, site) && releases.isPast(site))) return given;
        if (!Buffer.isBuffer(response.body)) response.body.destroy();
        return undefined;
      });
      if (result) return result;
    }
  }

  const own: Pick<OpenSite, "request" | "watch" | "close"> = {
    request: (request) =>
      answer(
        request,
        (site) => site.request(request),
        (response) => response,
      ).catch((thrown) => releases.current.fail(request, ImagoError.from(thrown))),
    watch: (request, options) =>
      answer(
        request,
        (site) => site.watch(request, options),
        ({ response }) => response,
      ).catch((thrown): Watched => {
        const error = ImagoError.from(thrown);
        return { response: releases.current.fail(request, error), error };
      }),
    close: () => releases.close(),
  };
  return new Proxy(own as OpenSite, {
    get(target, name): unknown {
      const owner = Object.hasOwn(target, name) ? target : releases.current;
      const member: unknown = Reflect.get(owner, name);
      return typeof member === "function" ? member.bind(owner) : member;
    },
  });
}

/** Kubernetes deletes a release at once, and so under the requests that it still has. */
function mayHaveLostFiles({ status, headers }: SiteResponse, site: OpenSite): boolean {
  return status >= 400 || (headers["cache-status"] !== "imago; hit" && !existsSync(settingsOf(site).root));
}
