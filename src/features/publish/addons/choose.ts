import { ImagoError } from "../../../base/errors.js";
import { didYouMean } from "../../../base/suggest.js";
import { rootElement } from "../../../engine/xml/node.js";
import type { Tree } from "../../../engine/xml/tree.js";
import type { Addon, DocumentType, Toolchain } from "./addon.js";

// Choosing an add-on, a toolchain and its parameters. A refusal names the choices.

/** The add-on with the closest claim. Of equal ones, the first. */
export function addonFor(document: Tree, addons: readonly Addon[]): Addon {
  const root = rootElement(document);
  const { publicId, systemId } = document.facts.doctype ?? {};
  const actual: DocumentType = { namespace: root?.name.uri, root: root?.name.local, publicId, systemId };
  const [closest] = addons
    .flatMap((addon) => addon.types.filter((type) => fits(actual, type)).map((type) => ({ addon, type })))
    .sort((one, other) => closeness(other.type) - closeness(one.type));
  if (closest) return closest.addon;
  const traits = [
    `the root <${actual.root}>`,
    actual.namespace ? `in the namespace "${actual.namespace}"` : "in no namespace",
    systemId ? `and the DOCTYPE "${publicId ?? systemId}"` : "and no DTD",
  ];
  const message = `no add-on claims a document with ${traits.join(" ")}. The add-ons are: ${list(addons.map(({ name }) => name))}.`;
  throw new ImagoError("IMAGO_BAD_PUBLICATION", message, root?.location);
}

function fits(actual: DocumentType, { namespace, root, publicId = "", systemId = "" }: DocumentType): boolean {
  return (
    (namespace === undefined || namespace === actual.namespace) &&
    (root === undefined || root === actual.root) &&
    (actual.publicId ?? "").startsWith(publicId) &&
    (actual.systemId ?? "").endsWith(systemId)
  );
}

function closeness({ namespace, root, publicId, systemId }: DocumentType): number {
  return (publicId || systemId ? 4 : 0) + (namespace ? 2 : 0) + (root ? 1 : 0);
}

export function toolchainOf({ name: addon, toolchains }: Addon, name: string): Toolchain {
  if (Object.hasOwn(toolchains, name)) return toolchains[name];
  throw unknown(`the ${addon} add-on has no toolchain`, name, Object.keys(toolchains));
}

/** The given values, laid over the defaults. */
export function parametersOf(
  { parameters = {} }: Toolchain,
  given: Readonly<Record<string, string>>,
): Record<string, string> {
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(parameters, name))
      throw unknown("the toolchain has no parameter", name, Object.keys(parameters));
    const { choices } = parameters[name];
    if (choices && !choices.includes(value)) throw unknown(`the parameter ${name} cannot be`, value, choices);
  }
  const defaults = Object.entries(parameters).filter(([, parameter]) => parameter.default !== undefined);
  return { ...Object.fromEntries(defaults.map(([name, parameter]) => [name, String(parameter.default)])), ...given };
}

function unknown(problem: string, name: string, choices: readonly string[]): ImagoError {
  const message = `${problem} "${name}". The choices are: ${list(choices)}.${didYouMean(name, choices)}`;
  return new ImagoError("IMAGO_BAD_PUBLICATION", message);
}

function list(names: readonly string[]): string {
  return names.join(", ") || "none";
}
