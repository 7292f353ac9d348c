import { LRUCache } from "lru-cache";
import type { Source } from "../../../sources/source.js";
import { decodeText } from "../../../engine/xml/plain-text.js";
import { type CompiledScript, compileScript } from "./compile.js";

// Not Context.remember, which is async: cocoon.load cannot wait.
const scripts = new LRUCache<string, { bytes: Uint8Array; compiled: CompiledScript }>({ max: 200 });

/** Compiles a script again only when its bytes have changed. */
export function loadScript(source: Source): CompiledScript {
  const { uri } = source;
  const { bytes } = source.contentNow();
  let entry = scripts.get(uri);
  if (!entry || Buffer.compare(entry.bytes, bytes) !== 0) {
    scripts.set(uri, (entry = { bytes, compiled: compileScript(decodeText(bytes, { uri }), uri) }));
  }
  return entry.compiled;
}
