import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { ImagoError, type Location, messageOf } from "../../base/errors.js";
import { digest } from "../../pipeline/declaration.js";
import type { CustomModule } from "../../pipeline/plan.js";
import type { Source } from "../../sources/source.js";
import type { Sources } from "../../sources/sources.js";
import { isScript, pathOfUri } from "../../base/uri.js";
import { ComponentError } from "./api.js";
import { isRelative, VERSION_QUERY } from "./resolve-hook.js";

/** The function that makes a default export a component of each kind. */
const METHODS: Readonly<Record<string, string>> = {
  generator: "generate",
  transformer: "transform",
  serializer: "serialize",
  reader: "read",
  matcher: "match",
  selector: "select",
  action: "act",
  module: "value",
};

const CODES = { 400: "IMAGO_BAD_REQUEST", 404: "IMAGO_NOT_FOUND", 500: "IMAGO_COMPONENT" } as const;

/** The default exports that this thread has imported, by versioned URL. */
const definitions = new Map<string, unknown>();
let hooked = false;

export async function importDefinition(url: string): Promise<unknown> {
  if (!hooked) register("./resolve-hook.js", import.meta.url);
  hooked = true;
  if (!definitions.has(url)) definitions.set(url, (await import(url)).default);
  return definitions.get(url);
}

/** For a thread that has imported it already, as the main one has along with its sitemap. */
export function importedDefinition(url: string): unknown {
  return definitions.get(url);
}

/** Imports a component and checks it. Its file, and those that it imports by relative paths, are recorded as read. */
export async function loadModule(kind: string, source: Source, sources: Sources): Promise<CustomModule> {
  const texts = new Map<string, string>();
  await readWithImports(source, sources, texts);
  const paths = new Set([...texts.keys()].map(pathOfUri));
  const files = [...sources.dependencies.files].filter(([path]) => paths.has(path));
  // With the stamps: a thread may have imported an edit under the version before it, which an undo must not bring back.
  const url = source.uri + VERSION_QUERY + digest([files, ...texts]);
  const definition = (await importDefinition(url)) as Record<string, unknown> | undefined;
  const has = (each: string): boolean => typeof definition?.[METHODS[each]] === "function";
  if (kind === "class" && !definition)
    throw new ComponentError("it has no default export. Write: export default class { … }");
  if (kind === "class" || has(kind)) return { url, cacheable: definition?.cacheable === true, files };
  if (!METHODS[kind]) throw new ComponentError(`a ${kind} cannot be written in JavaScript.`);
  const actual = Object.keys(METHODS).find(has);
  const remedy = actual
    ? `It has ${METHODS[actual]}(), so declare it as the ${actual} that it is.`
    : `Write: export default { ${METHODS[kind]}(…) { … } }`;
  throw new ComponentError(`its default export has no function ${METHODS[kind]}(). ${remedy}`);
}

async function readWithImports(source: Source, sources: Sources, texts: Map<string, string>): Promise<void> {
  const { uri } = source;
  if (texts.has(uri)) return;
  const file = source.file();
  if (!file) throw new ComponentError("a component must be a file.");
  const text = new TextDecoder().decode(source.contentNow().bytes);
  texts.set(uri, text);
  // Node resolves imports from the real path.
  const base = pathToFileURL(file.path).href;
  for (const specifier of isScript(uri) ? await importsOf(text, uri) : []) {
    if (isRelative(specifier)) await readWithImports(sources.open(specifier, base), sources, texts);
  }
}

async function importsOf(text: string, uri: string): Promise<string[]> {
  const { parse } = await import("acorn");
  try {
    const { body } = parse(text, { ecmaVersion: "latest", sourceType: "module" });
    return body.flatMap((statement) =>
      "source" in statement && statement.source ? [`${statement.source.value}`] : [],
    );
  } catch (error) {
    const { line, column } = (error as { loc: { line: number; column: number } }).loc;
    const message = messageOf(error).replace(/ \(\d+:\d+\)$/, ".");
    throw new ImagoError("IMAGO_COMPONENT", message, { uri, line, column: column + 1 });
  }
}

/** What a site's own code threw, placed at the innermost line of that code, or else at `otherwise`. */
export function failureOf(thrown: unknown, otherwise?: Location): ImagoError {
  if (thrown instanceof ImagoError) return thrown;
  const stack = thrown instanceof Error ? (thrown.stack ?? "") : "";
  const frame = /(file:\/\/\S+)\?imago=[\w-]+:(\d+):(\d+)/.exec(stack);
  const location = frame ? { uri: frame[1], line: Number(frame[2]), column: Number(frame[3]) } : otherwise;
  const code = thrown instanceof ComponentError ? CODES[thrown.status] : undefined;
  return new ImagoError(code ?? "IMAGO_COMPONENT", messageOf(thrown).replace(/\?imago=[\w-]+/g, ""), location);
}
