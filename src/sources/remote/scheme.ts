import { ImagoError } from "../../base/errors.js";
import { isRemote } from "../../base/uri.js";
import { urlsUnchanged } from "../revalidation.js";
import type { Scheme } from "../scheme.js";
import { addressOf } from "./credentials.js";
import type { Fetcher } from "./fetcher.js";
import { AllowedHosts } from "./hosts.js";

export const httpScheme: Scheme = {
  names: ["http:", "https:"],
  owns: isRemote,
  notFolder: (uri) => `${uri} is a URL, not a folder.`,

  locate(uri) {
    // Without credentials, since it becomes the base URI that a stylesheet can print.
    if (URL.canParse(uri)) return { shown: addressOf(new URL(uri)), asked: uri };
    const message = `"${uri}" is not a valid URL. Check its host and port, and percent-encode any password.`;
    throw new ImagoError("IMAGO_BAD_SOURCE", message);
  },

  start({ settings, deadline, log }) {
    const hosts = new AllowedHosts(settings.allowedHosts);
    let loading: Promise<Fetcher> | undefined;
    const fetch: Fetcher["fetch"] = async (call, dependencies) => {
      loading ??= import("./fetcher.js").then(({ Fetcher }) => new Fetcher(hosts, settings.limits, deadline));
      return (await loading).fetch(call, dependencies);
    };
    return {
      serve: (call, dependencies) =>
        fetch(call, dependencies).catch((thrown) => {
          const error = ImagoError.from(thrown);
          if (call.wants !== "nothing" || error.code !== "IMAGO_BAD_SOURCE") throw error;
          // To a test for existence, what cannot be reached is not there, as in Cocoon. Only the log can say why.
          log.warn(error.message);
          throw new ImagoError("IMAGO_NOT_FOUND", error.message);
        }),
      unchanged: ({ urls }) => urlsUnchanged(urls, fetch),
      close: async () => (await loading)?.close(),
    };
  },
};
