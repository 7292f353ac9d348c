import { flag, setting } from "../../../config/configuration.js";
import { defineTransformer } from "../../../pipeline/component.js";
import type { Context } from "../../../pipeline/context.js";
import { refusePosted } from "../../../pipeline/posted.js";
import type { Source } from "../../../sources/source.js";
import { resolveUri } from "../../../base/uri.js";
import type { QName } from "../../../engine/xml/names.js";
import { Namespaces } from "../../../engine/xml/namespaces.js";
import type { XmlNode } from "../../../engine/xml/node.js";
import { Relay } from "../../../engine/xml/relay.js";
import { expand, fault, partsOf, rebuild, requiredAttribute } from "../instruction.js";
import { siteUri } from "../site-uri.js";
import {
  contentOf,
  descend,
  FROM_INPUT,
  INCLUDE_NAMESPACE,
  noteFailure,
  textOf,
  wantsText,
  withParameters,
} from "./content.js";

/** Inserts sources, which are relative to the document, or their fallbacks. */
export const includeTransformer = defineTransformer({
  name: "include",
  javaClasses: ["org.apache.cocoon.transformation.IncludeTransformer"],
  transform(input, step, context) {
    const recursive = flag(step.parameters.recursive, flag(setting(step.declaration.configuration, "recursive")));
    return rebuild(input, (nodes, builder) => {
      const out = new Undeclarer(builder);

      function write(content: XmlNode[], chain: readonly string[]): Promise<void> {
        return expand(content, INCLUDE_NAMESPACE, out, (instruction) => include(instruction, chain));
      }

      async function include(instruction: XmlNode, chain: readonly string[]): Promise<void> {
        const source = sourceOf(instruction, context);
        const asText = wantsText(instruction);
        const name = siteUri(source.uri, context);
        let content: XmlNode[];
        try {
          refusePosted(instruction);
          if (asText) return out.text(await textOf(source, instruction));
          content = contentOf(await source.tree(), flag(instruction.attribute("strip-root")));
        } catch (error) {
          const [fallback] = partsOf(instruction, "fallback");
          if (!fallback) throw error;
          noteFailure(name, error, context);
          return write(fallback.children(), chain);
        }
        if (recursive) return write(content, descend(chain, name, instruction));
        for (const node of content) node.copyTo(builder);
      }

      return write(nodes, FROM_INPUT);
    });
  },
});

function sourceOf(instruction: XmlNode, context: Context): Source {
  if (instruction.name.local !== "include") throw fault(instruction, "cannot stand here: an include is expected.");
  const base = instruction.tree.facts.uri ?? context.sitemap.uri;
  const src = requiredAttribute(instruction, "src");
  const parameters = partsOf(instruction, "parameter").map((parameter): [string, string] => [
    requiredAttribute(parameter, "name"),
    (parameter.attribute("value") ?? "") + parameter.stringValue,
  ]);
  return context.open(withParameters(resolveUri(src, base), parameters), base);
}

/** Drops the declarations of the include namespace. */
class Undeclarer extends Relay {
  readonly #without = new Map<Namespaces, Namespaces>();

  override startElement(name: QName, namespaces = Namespaces.NONE): void {
    const kept =
      this.#without.get(namespaces) ??
      Namespaces.of([...namespaces.bindings].filter(([, uri]) => uri !== INCLUDE_NAMESPACE));
    this.#without.set(namespaces, kept);
    super.startElement(name, kept);
  }
}
