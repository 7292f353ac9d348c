import type { XmlNode } from "../engine/xml/node.js";

/** An element of configuration as plain data. Names are local names. */
export interface Configuration {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  /** Trimmed. Empty for an element with child elements. */
  readonly text: string;
  readonly children: readonly Configuration[];
}

export function readConfiguration(element: XmlNode): Configuration {
  const children = element.elements().map(readConfiguration);
  return {
    name: element.name.local,
    attributes: Object.fromEntries(element.attributes().map((each) => [each.name.local, each.stringValue])),
    text: children.length === 0 ? element.stringValue.trim() : "",
    children,
  };
}

export function childrenNamed(configuration: Configuration | undefined, name: string): Configuration[] {
  return configuration?.children.filter((child) => child.name === name) ?? [];
}

/** The value of `<name>value</name>` or of `<parameter name="name" value="value"/>`: components use either form. */
export function setting(configuration: Configuration | undefined, name: string): string | undefined {
  return (
    childrenNamed(configuration, name)[0]?.text ??
    childrenNamed(configuration, "parameter").find((each) => each.attributes.name === name)?.attributes.value
  );
}

/** Reads true/false, yes/no, on/off or 1/0. Anything else gives `otherwise`. */
export function flag(text: string | undefined, otherwise = false): boolean {
  const word = text?.trim().toLowerCase() ?? "";
  if (["true", "yes", "on", "1"].includes(word)) return true;
  return ["false", "no", "off", "0"].includes(word) ? false : otherwise;
}
