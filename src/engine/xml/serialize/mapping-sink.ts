import { ImagoError } from "../../../base/errors.js";
import type { Charset } from "./charset.js";
import { type Escaping, UNESCAPED } from "./escaping.js";
import type { SerializeOptions } from "./options.js";
import { ByteSink } from "./sink.js";

const FORMS = ["NFC", "NFD", "NFKC", "NFKD", "none"];

/** Applies a character map and then, to the characters that it leaves, a normalization form (Serialization 1.0, 4). */
export class MappingSink extends ByteSink {
  readonly #map: ReadonlyMap<string, string> | undefined;
  readonly #form: string;

  constructor(charset: Charset, { characterMap, normalizationForm = "none", substitutes }: SerializeOptions) {
    super(charset, substitutes);
    if (!FORMS.includes(normalizationForm)) {
      const message = `SESU0011 the normalization form "${normalizationForm}" is not one of ${FORMS.join(", ")}.`;
      throw new ImagoError("IMAGO_SERIALIZE", message);
    }
    this.#map = characterMap;
    this.#form = normalizationForm;
  }

  override content(value: string, escaping: Escaping): void {
    let unmapped = "";
    for (const character of value) {
      const replacement = this.#map?.get(character);
      if (replacement === undefined) {
        unmapped += character;
      } else {
        this.write(this.normalized(unmapped), escaping);
        this.write(replacement, escaping.literalPlace === undefined ? UNESCAPED : escaping);
        unmapped = "";
      }
    }
    this.write(this.normalized(unmapped), escaping);
  }

  override normalized(text: string): string {
    return this.#form === "none" ? text : text.normalize(this.#form);
  }
}
