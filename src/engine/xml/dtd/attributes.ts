/** The declared attributes of one element type. */
export interface AttributeList {
  /** CDATA, ID, IDREF and so on. An enumeration is NMTOKEN. */
  readonly types: Map<string, string>;
  readonly defaults: { readonly name: string; readonly value: string }[];
}

/** What a DTD says about attributes. */
export class AttributeDeclarations {
  readonly byElement = new Map<string, AttributeList>();
  /** Whether an `id` that is not declared has the type ID, as the built-in DTDs have it. */
  everyIdIsId = false;

  /** The first declaration of an attribute binds (XML 1.0, 3.3). */
  declare(element: string, name: string, type: string, value: string | undefined): void {
    let list = this.byElement.get(element);
    if (list === undefined) {
      list = { types: new Map(), defaults: [] };
      this.byElement.set(element, list);
    }
    if (list.types.has(name)) return;
    list.types.set(name, type);
    if (value !== undefined) list.defaults.push({ name, value });
  }
}
