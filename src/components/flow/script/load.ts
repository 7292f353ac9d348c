import { LRUCache } from "lru-cache";
import { ImagoError } from "../../../errors.js";
import type { Source } from "../../../sources/source.js";
import { type CompiledScript, compileScript } from "./compile.js";

// Not Context.remember, which is async: cocoon.load cannot wait.
const scripts = new LRUCache<string, { bytes: Uint8Array; compiled: CompiledScript }>({ max: 200 });

function decode(bytes: Uint8Array, uri: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new ImagoError("IMAGO_ENCODING", "the script is not in UTF-8. Save it in that encoding.", { uri });
  }
}

/** Compiles a script again only when its bytes have changed. */
export function loadScript(source: Source): CompiledScript {
  const { uri } = source;
  const { bytes } = source.contentNow();
  let entry = scripts.get(uri);
  if (!entry || Buffer.compare(entry.bytes, bytes) !== 0) {
    scripts.set(uri, (entry = { bytes, compiled: compileScript(decode(bytes, uri), uri) }));
  }
  return entry.compiled;
}
