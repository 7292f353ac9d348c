export type { SiteRequest, SiteResponse } from "./site/messages.js";
export type { SiteOptions } from "./site/options.js";
export { createSite, type Site } from "./site/site.js";
