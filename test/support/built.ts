import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

/** The files with the code of the modules whose paths in dist/ match. The build moves some to joined/. */
export function builtFiles(paths: RegExp) {
  const names = readdirSync(DIST, { recursive: true, encoding: "utf8" });
  const modules = names.filter((name) => paths.test(name) && name.endsWith(".js"));
  return modules.flatMap((name) => {
    const moved = readFileSync(join(DIST, name), "utf8").matchAll(/^export .* from "(.*joined\/.*)";$/gm);
    return [join(DIST, name), ...[...moved].map(([, path]) => join(DIST, dirname(name), path))];
  });
}
