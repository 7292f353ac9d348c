import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isNotFound } from "../base/errors.js";
import type { JavaEnvironment } from "../engine/java/definition.js";
import type { Context } from "../pipeline/context.js";
import { siteClassesOf } from "./custom/classes.js";

/** What Java's classes see while they serve a request. */
export function javaEnvironment(context: Context): JavaEnvironment {
  const uncached = (read: () => number, reason: string) => () => {
    context.uncacheable(reason);
    return read();
  };
  const { root } = context.site;
  return {
    siteClass: siteClassesOf(context),
    now: uncached(Date.now, "a call of Java reads the clock"),
    random: uncached(Math.random, "a call of Java makes random numbers"),
    folder: root,
    file(path) {
      if (path.includes("\0")) return undefined;
      try {
        return context.open(pathToFileURL(resolve(root, path)).href).file();
      } catch (thrown) {
        if (isNotFound(thrown)) return undefined;
        throw thrown;
      }
    },
  };
}
