import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ImagoError } from "../../base/errors.js";
import type { Services } from "../../site/services.js";
import { performWork } from "../../site/work.js";
import { tasksIn } from "../../threads/task.js";
import type { RecordTransform } from "./update.js";

const task = tasksIn<typeof import("./stylesheet-task.js")>(new URL("./stylesheet-task.js", import.meta.url));

/**
 * Puts a record through the stylesheet at a path from the site's root. Each record is run as a page is: on a render
 * thread, within the guard and the deadline.
 */
export function recordStylesheet(
  services: Services,
  stylesheet: string,
  parameters: Readonly<Record<string, string>> = {},
): RecordTransform {
  const { settings, guard } = services.files;
  const path = resolve(settings.root, stylesheet);
  // Now, so that a mistyped name is neither blamed on a record nor missed when none matches.
  if (!existsSync(guard.forReading(path))) {
    throw new ImagoError("IMAGO_NOT_FOUND", `there is no stylesheet ${path}.`);
  }
  const uri = pathToFileURL(path).href;
  const work = {
    task: task("transformRecord"),
    what: "the stylesheet",
    location: { uri },
    advice: "Look for an endless template.",
  };
  return async ({ xml }) => (await performWork(services, { ...work, input: { xml, uri, parameters } })).result;
}
