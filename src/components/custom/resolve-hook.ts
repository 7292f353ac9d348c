import type { ResolveHook } from "node:module";
import { isScript } from "../../base/uri.js";

// Node calls this on a thread of its own, for each import that follows the first use of a site's own component.

/** Node keeps a module for ever under its URL, so each state of a component's files has its own query. */
export const VERSION_QUERY = "?imago=";

export { isScript };

export function isRelative(specifier: string): boolean {
  return /^\.\.?\//.test(specifier);
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  const inherited = versionOf(context.parentURL);
  // Even if the site has a copy installed: nodes and errors must be those of the Imago that runs.
  // From within a package, Node resolves that package's name to the package itself.
  if (inherited && specifier === "imago") return next(specifier, { ...context, parentURL: import.meta.url });
  const resolved = await next(specifier, context);
  const version = isRelative(specifier) ? inherited : versionOf(specifier);
  if (!version) return resolved;
  const url = new URL(version, resolved.url);
  // A site need have no package.json to say that its scripts are ES modules.
  return { ...resolved, url: url.href, format: isScript(url.pathname) ? "module" : resolved.format };
};

function versionOf(url = ""): string | undefined {
  const start = url.indexOf(VERSION_QUERY);
  return start < 0 ? undefined : url.slice(start);
}
