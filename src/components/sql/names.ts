import { ImagoError, type Location } from "../../base/errors.js";
import { isNCName, NAME_CHARACTERS, type QName, qname } from "../../engine/xml/names.js";
import type { Query } from "./query.js";

const NOT_IN_NAME = new RegExp(`[^${NAME_CHARACTERS}]`, "gu");
const COLUMN_CASES = new Map<string, (name: string) => string>([
  ["lowercase", (name) => name.toLowerCase()],
  ["uppercase", (name) => name.toUpperCase()],
  ["preserve", (name) => name],
]);

/** The names of the elements in one query's result. */
export class ResultNames {
  readonly rowset: QName;
  readonly row: QName;
  readonly #uri: string;
  readonly #prefix: string;
  readonly #changeCase: (name: string) => string;

  constructor({ settings, namespaces }: Query, defaultUri: string, location: Location, warn: (text: string) => void) {
    const nameSetting = (setting: string, otherwise: string): string => {
      const name = settings[setting] ?? otherwise;
      if (isNCName(name)) return name;
      throw new ImagoError("IMAGO_SQL", `the ${setting} "${name}" is not an XML name without a colon.`, location);
    };
    this.#uri = settings["namespace-uri"] ?? defaultUri;
    const prefixInScope = [...namespaces.bindings].findLast(([, uri]) => uri === this.#uri)?.[0];
    const isUnprefixed = this.#uri === "" || settings["namespace-prefix"] === "";
    this.#prefix = prefixInScope ?? (isUnprefixed ? "" : nameSetting("namespace-prefix", "sql"));
    this.rowset = this.element(nameSetting("doc-element", "rowset"));
    this.row = this.element(nameSetting("row-element", "row"));

    const columnCase = settings["column-case"] ?? "lowercase";
    if (!COLUMN_CASES.has(columnCase)) warn(`column-case "${columnCase}" is not lowercase, uppercase or preserve`);
    this.#changeCase = COLUMN_CASES.get(columnCase) ?? ((name) => name);
  }

  /** `count(*)` becomes `count___`, and `2nd` becomes `_2nd`. */
  element(text: string): QName {
    const name = text.replace(NOT_IN_NAME, "_");
    return qname(isNCName(name) ? name : `_${name}`, this.#uri, this.#prefix);
  }

  column(text: string): QName {
    return this.element(this.#changeCase(text));
  }
}
