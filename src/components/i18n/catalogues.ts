import { type Configuration, childrenNamed } from "../../config/configuration.js";
import { ImagoError, isNotFound } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import { didYouMean } from "../../base/suggest.js";
import { rootElement, type XmlNode } from "../../engine/xml/node.js";
import type { Tree } from "../../engine/xml/tree.js";
import { type Locale, widerLocales } from "../../engine/text/locale.js";

interface Catalogue {
  /** What the names of its files begin with. */
  readonly name: string;
  readonly locations: readonly string[];
}

interface CatalogueList {
  readonly byId: ReadonlyMap<string, Catalogue>;
  readonly defaultId: string;
}

/** The `message` elements of one file, by key. */
type Messages = ReadonlyMap<string, XmlNode>;

const EXAMPLE = '<catalogues default="site"><catalogue id="site" name="messages" location="words"/></catalogues>';

export function readCatalogueList(configuration: Configuration): CatalogueList {
  const [list] = childrenNamed(configuration, "catalogues");
  const defaultId = list?.attributes.default;
  if (defaultId === undefined) {
    throw new ImagoError("IMAGO_CONFIGURATION", `declare the i18n transformer with its catalogues, as in ${EXAMPLE}.`);
  }
  return { defaultId, byId: new Map(childrenNamed(list, "catalogue").map(readCatalogue)) };
}

function readCatalogue(element: Configuration): [id: string, catalogue: Catalogue] {
  const { id, name, location } = element.attributes;
  const elements = childrenNamed(element, "location").map(({ text }) => text);
  if (id === undefined || name === undefined || (location === undefined) === (elements.length === 0)) {
    const message = "an i18n catalogue needs an id, a name, and either a location attribute or location elements.";
    throw new ImagoError("IMAGO_CONFIGURATION", message);
  }
  const locations = location === undefined ? elements : [location];
  const variable = [name, ...locations].find((text) => /\{.*\}/.test(text));
  if (variable !== undefined) {
    const remedy = "Use a cocoon: location, and put the variable in its pipeline.";
    throw new ImagoError("IMAGO_UNSUPPORTED", `the i18n catalogue "${id}" has a variable in "${variable}". ${remedy}`);
  }
  return [id, { name, locations }];
}

/** The messages for one run. A file is read when a lookup first reaches it, so a page depends on no other. */
export class Catalogues {
  readonly #list: CatalogueList;
  readonly #defaultId: string;
  readonly #suffixes: readonly string[];
  readonly #context: Context;
  readonly #files = new Map<string, Messages>();

  constructor(list: CatalogueList, defaultId: string, locale: Locale, context: Context) {
    if (!list.byId.has(defaultId)) {
      const message = `no i18n catalogue has the id "${defaultId}".${didYouMean(defaultId, [...list.byId.keys()])}`;
      throw new ImagoError("IMAGO_CONFIGURATION", message);
    }
    this.#list = list;
    this.#defaultId = defaultId;
    const names = widerLocales(locale).flatMap((each) => each.spellings);
    this.#suffixes = [...names.map((name) => `_${name.replace("__", "_")}`), ""];
    this.#context = context;
  }

  /** Tries every location for a locale before it tries a wider locale. */
  find(key: string, id: string = this.#defaultId): XmlNode | undefined {
    const catalogue = this.#list.byId.get(id);
    if (!catalogue) {
      this.#context.log.warn(`No i18n catalogue has the id "${id}", so "${key}" is not translated.`);
      return undefined;
    }
    for (const suffix of this.#suffixes) {
      for (const location of catalogue.locations) {
        const message = this.#messagesAt(fileIn(location, `${catalogue.name}${suffix}.xml`)).get(key);
        if (message) return message;
      }
    }
    return undefined;
  }

  #messagesAt(uri: string): Messages {
    let messages = this.#files.get(uri);
    if (messages) return messages;
    try {
      messages = messagesOf(this.#context.open(uri).treeNow({ positions: true }));
    } catch (error) {
      if (!isNotFound(error)) throw error;
      messages = new Map();
    }
    this.#files.set(uri, messages);
    return messages;
  }
}

/** A location's query stays at the end. */
function fileIn(location: string, file: string): string {
  const [folder, ...query] = location.split("?");
  return [folder === "" || folder.endsWith("/") ? folder + file : `${folder}/${file}`, ...query].join("?");
}

const indexes = new WeakMap<Tree, Messages>();

function messagesOf(tree: Tree): Messages {
  let messages = indexes.get(tree);
  if (messages) return messages;
  const root = rootElement(tree);
  if (root?.name.local !== "catalogue") {
    throw new ImagoError("IMAGO_COMPONENT", "the root of an i18n catalogue must be <catalogue>.", root?.location);
  }
  messages = new Map(root.elements().map((message) => [keyOf(message), message]));
  indexes.set(tree, messages);
  return messages;
}

function keyOf(message: XmlNode): string {
  const key = message.attribute("key");
  if (message.name.local === "message" && key !== undefined) return key;
  const problem = 'an i18n catalogue may hold only <message key="…"> elements.';
  throw new ImagoError("IMAGO_COMPONENT", problem, message.location);
}
