import { flag, setting } from "../../config/configuration.js";
import { ImagoError } from "../../base/errors.js";
import type { Matcher } from "../../pipeline/routing-component.js";
import type { Source } from "../../sources/source.js";
import { rootElement } from "../../engine/xml/node.js";

interface Mount {
  readonly prefix: string;
  readonly src: string;
}

/** Finds the path's prefix in the table that the pattern names, and gives {uri-prefix} and {src} for map:mount. */
export const mountTableMatcher: Matcher = {
  name: "mount-table",
  javaClasses: ["org.apache.cocoon.matching.MountTableMatcher"],
  compile(pattern, configuration) {
    const optional = flag(setting(configuration, "ignore-missing-tables"));
    return async (context) => {
      const mounts = await context.remember(`mount-table ${optional} ${pattern}`, async (inner) => {
        const table = inner.open(pattern);
        if (await table.exists()) return readMounts(table);
        if (optional) return [];
        throw new ImagoError(
          "IMAGO_SITEMAP",
          `the mount table "${pattern}" does not exist. Create it, or set the matcher's ignore-missing-tables.`,
        );
      });
      const mount = mounts.find(({ prefix }) => context.path.startsWith(prefix));
      return mount && new Map(Object.entries({ "uri-prefix": mount.prefix, src: mount.src }));
    };
  },
};

/** The longest prefix comes first and, of two that are the same, the later. */
async function readMounts(table: Source): Promise<Mount[]> {
  const root = rootElement(await table.tree({ positions: true }));
  const mounts = (root?.elements() ?? []).map((element) => {
    const [prefix, src] = [element.attribute("uri-prefix"), element.attribute("src")];
    if (element.name.local !== "mount" || prefix === undefined || src === undefined) {
      const message = 'each entry of a mount table must be <mount uri-prefix="…" src="…"/>.';
      throw new ImagoError("IMAGO_SITEMAP", message, element.location);
    }
    return { prefix: prefix === "" || prefix.endsWith("/") ? prefix : `${prefix}/`, src };
  });
  return mounts.reverse().sort((a, b) => b.prefix.length - a.prefix.length);
}
