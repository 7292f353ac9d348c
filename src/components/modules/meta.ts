import { createHash, type Hash } from "node:crypto";
import { type Configuration, childrenNamed, flag, setting } from "../../config/configuration.js";
import { ImagoError } from "../../base/errors.js";
import type { RouteContext } from "../../pipeline/routing-component.js";
import { defineModule } from "./define.js";
import { urlEncode } from "./url-coding.js";

// The modules that get their values from other modules, each named by an <input-module>.

/** The first value that any of its modules has. */
export const chainModule = defineModule("chain", ["ChainMetaModule"], (name, context, configuration) => {
  const skipsEmpty = flag(setting(configuration, "empty-as-null"));
  for (const input of inputsOf(configuration)) {
    const value = ask(input, name, context);
    if (skipsEmpty ? value : value !== undefined) return value;
  }
  return undefined;
});

/** Asks its module for another name. */
export const simpleMapModule = defineModule(
  "simplemap",
  ["SimpleMappingMetaModule"],
  (asked, context, configuration) => {
    const [prefix, suffix, unwantedPrefix, unwantedSuffix] = ["prefix", "suffix", "rm-prefix", "rm-suffix"].map(
      (key) => setting(configuration, key) ?? "",
    );
    let name = asked.startsWith(unwantedPrefix) ? asked.slice(unwantedPrefix.length) : asked;
    if (name.endsWith(unwantedSuffix)) name = name.slice(0, name.length - unwantedSuffix.length);
    const mapping = childrenNamed(configuration, "mapping").findLast(({ attributes }) => attributes.in === name);
    return ask(inputsOf(configuration)[0], prefix + (mapping?.attributes.out ?? name) + suffix, context);
  },
);

/** The salted hash of its module's value. */
export const digestModule = defineModule("digest", ["DigestMetaModule"], (name, context, configuration) => {
  const input: Configuration | undefined = inputsOf(configuration)[0];
  const option = (key: string): string | undefined => setting(configuration, key) ?? input?.attributes[key];
  const value = ask(input, name, context);
  if (value === undefined) return undefined;
  const digest = hashNamed(option("algorithm") ?? "SHA")
    .update((option("salt") ?? "salt") + value)
    .digest();
  const encode = option("encode");
  if (encode === "hex") return digest.toString("hex");
  if (encode === "string") return digest.toString();
  return flag(encode) ? urlEncode(digest.toString()) : undefined;
});

function hashNamed(algorithm: string): Hash {
  try {
    return createHash(algorithm.toUpperCase() === "SHA" ? "sha1" : algorithm);
  } catch {
    throw new ImagoError("IMAGO_CONFIGURATION", `there is no digest named "${algorithm}". Use MD5, SHA or SHA-256.`);
  }
}

function inputsOf(configuration: Configuration): Configuration[] {
  return childrenNamed(configuration, "input-module");
}

const waiting = new Set<Configuration | undefined>();

function ask(input: Configuration | undefined, name: string, context: RouteContext): string | undefined {
  const module = input?.attributes.name ?? "request-param";
  if (waiting.has(input)) {
    throw new ImagoError(
      "IMAGO_CYCLE",
      `the input module "${module}" gets its values from itself. Change its <input-module>.`,
    );
  }
  waiting.add(input);
  try {
    return context.moduleValue(module, name);
  } finally {
    waiting.delete(input);
  }
}
