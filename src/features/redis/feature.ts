import type { Feature } from "../../site/feature.js";
import type { RedisOptions } from "./settings.js";

export const redis: Feature<RedisOptions> = {
  name: "redis",
  async start(services, options) {
    return options.redis ? (await import("./cache/open.js")).shareCache(services, options) : undefined;
  },
};
