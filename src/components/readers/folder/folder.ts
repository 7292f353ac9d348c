import { lookup } from "mime-types";
import { ImagoError } from "../../../base/errors.js";
import { defineReader } from "../../../pipeline/component.js";
import type { Context } from "../../../pipeline/context.js";
import { resourceReader } from "../resource.js";
import { stylesheetOf } from "./instruction.js";

const INDEXES = ["index.html", "index.xml", "index.xhtml"];
/** The values of Sec-Fetch-Dest for which a browser shows the file, and so would apply its stylesheet. */
const SHOWN = ["document", "iframe", "frame", "object", "embed"];

/** Serves a folder that has no sitemap. `src` is a URL's path, decoded. */
export const folderReader = defineReader({
  name: "folder",
  javaClasses: [],
  async read(step, context, instance) {
    const names = step.src.split("/").map(encodeURIComponent);
    let src = `context://${names.join("/")}`;
    if (context.open(src).file()?.isFolder) {
      const hasSlash = src.endsWith("/");
      src = await indexOf(hasSlash ? src : `${src}/`, context);
      if (!hasSlash) {
        const query = context.request.query();
        const redirect = `./${names.at(-1)}/${query && `?${query}`}`;
        return { body: new Uint8Array(), contentType: "text/plain", redirect };
      }
    }
    const href = await stylesheetToApply(src, context);
    if (href === undefined) return resourceReader.read({ ...step, src }, context, instance);
    const { transformPage } = await import("./transform.js");
    return transformPage(src, href, context);
  },
});

async function indexOf(folder: string, context: Context): Promise<string> {
  for (const name of INDEXES) if (await context.open(folder + name).exists()) return folder + name;
  const message = `the folder ${context.open(folder).file()?.path} has none of ${INDEXES.join(", ")}.`;
  throw new ImagoError("IMAGO_NOT_FOUND", message);
}

async function stylesheetToApply(src: string, context: Context): Promise<string | undefined> {
  const source = context.open(src);
  const file = source.file();
  if (!file || file.isFolder || !/[/+]xml$/.test(lookup(file.name) || "")) return undefined;
  const href = await stylesheetOf(source, file);
  // Asked last, so that only the files that name a stylesheet vary with these headers.
  return href === undefined || wantsData(context) ? undefined : href;
}

/** Scripts and feed readers never had the stylesheet applied for them. */
function wantsData({ request }: Context): boolean {
  const destination = request.header("sec-fetch-dest") ?? "document";
  return !SHOWN.includes(destination) || /application\/(?:rss|atom)\+xml/i.test(request.header("accept") ?? "");
}
