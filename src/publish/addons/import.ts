import { importDefinition } from "../../components/custom/modules.js";
import { VERSION_QUERY } from "../../components/custom/resolve-hook.js";

/** A module's default export. Only a site's own modules have a version, and need the hook that resolves "imago". */
export async function importAddon(url: string): Promise<unknown> {
  return url.includes(VERSION_QUERY) ? importDefinition(url) : (await import(url)).default;
}
