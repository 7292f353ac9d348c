import { join } from "node:path";
import type { InputModule } from "../../pipeline/routing-component.js";
import { pathOfUri, schemeOf } from "../../base/uri.js";
import { defineModule } from "./define.js";

function stepsUp(path: string): string {
  return "../".repeat(path.replace(/^\//, "").split("/").length - 1);
}

export const pathModules: readonly InputModule[] = [
  defineModule("baselink", ["BaseLinkModule"], (name, context) => {
    if (name === "SitemapBaseLink") return stepsUp(context.path);
    return name === "RequestBaseLink" ? stepsUp(context.request.uri()) : "";
  }),
  // The inner join keeps ".." from leading out of the site.
  defineModule("realpath", ["RealPathModule"], (path, { site }) =>
    path ? join(site.root, join("/", path)) : site.root,
  ),
  defineModule("contextpath", ["ContextPathModule"], (path, context) => {
    const { uri } = context.open(path.startsWith("/") ? `context:/${path}` : path || ".");
    return schemeOf(uri) === "file" ? pathOfUri(uri) : undefined;
  }),
];
