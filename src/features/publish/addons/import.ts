import { importDefinition } from "../../../components/custom/modules.js";
import { VERSION_QUERY } from "../../../components/custom/resolve-hook.js";

/** Once a site's module has set the hook, each `import()` is a trip to another thread, even for what is loaded. */
const bundled = new Map<string, unknown>();

/** A module's default export. Only a site's own modules have a version, and need the hook that resolves "imago". */
export async function importAddon(url: string): Promise<unknown> {
  if (url.includes(VERSION_QUERY)) return importDefinition(url);
  if (!bundled.has(url)) bundled.set(url, (await import(url)).default);
  return bundled.get(url);
}
