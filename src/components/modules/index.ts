import type { InputModule } from "../../pipeline/routing-component.js";

export const inputModules: readonly InputModule[] = [
  { name: "request-param", value: (name, { request }) => request.parameter(name) },
];

/** The other input modules of a stock Cocoon. A sitemap may name them; the requests that reach one fail. */
export const LACKING_MODULES: readonly string[] = `
  baselink chain contextpath cookie date datemeta defaults environment-attr flow-attr flow-attribute flow-continuation
  global locate mapmeta naming nullinput random raw-request-param realpath request request-attr request-header
  request-scoped-attr session session-attr session-context simplemap system-property url-decode url-encode xmlmeta`
  .trim()
  .split(/\s+/);
