/** A dburl asks for what cannot be done. The message repeats no value, since a password may have strayed into one. */
export class UrlError extends Error {}

const BOOLEANS = ["true", "false"] as const;

/** The parameters of a dburl, by names in any case. It knows which were read, so that none is dropped. */
export class UrlParameters {
  readonly #values = new Map<string, string>();
  /** Each with how to speak of it. */
  readonly #unread = new Map<string, string>();

  constructor(query: string) {
    let previous = "";
    for (const [name, value] of new URLSearchParams(query)) {
      const key = name.trim().toLowerCase();
      this.#values.set(key, value);
      this.#unread.set(key, previous.endsWith("password") ? `the parameter after ${previous}` : `"${name}"`);
      previous = key;
    }
  }

  text(name: string): string | undefined {
    this.#unread.delete(name.toLowerCase());
    return this.#values.get(name.toLowerCase());
  }

  oneOf<const Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const value = this.text(name)?.trim().toLowerCase();
    const choice = choices.find((each) => each.toLowerCase() === value);
    if (value === undefined || choice !== undefined) return choice;
    throw new UrlError(`the dburl's ${name} must be ${choices.filter(Boolean).join(" or ")}.`);
  }

  /** A name without a value means yes. */
  flag(name: string): boolean | undefined {
    const value = this.oneOf(name, [...BOOLEANS, ""]);
    return value === undefined ? undefined : value !== "false";
  }

  count(name: string): number | undefined {
    const value = this.text(name)?.trim();
    if (value === undefined) return undefined;
    if (/^\d{1,9}$/.test(value)) return Number(value);
    throw new UrlError(`the dburl's ${name} must be a whole number.`);
  }

  /** `harmless` names those that only tune Java's driver. */
  refuseUnread(harmless: readonly string[]): void {
    for (const name of harmless) this.text(name);
    const [unread] = this.#unread.values();
    if (unread) throw new UrlError(`the dburl asks for ${unread}, which Imago cannot do. Correct or remove it.`);
  }
}
