import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// A server asks these at its start, before it loads anything that publishes.

export const BUNDLED_FOLDER = fileURLToPath(new URL("../../../addons", import.meta.url));
export const QUEUE_FILE = "publications/queue.sqlite";

export function hasOwnAddons(root: string): boolean {
  const folder = join(root, "addons");
  return folder !== BUNDLED_FOLDER && existsSync(folder);
}

/** Whether anything was ever submitted to the queue in this state folder. */
export function hasQueue(stateFolder: string): boolean {
  return existsSync(join(stateFolder, QUEUE_FILE));
}
