import type { Dialect } from "../../dialect.js";
import type { QName } from "../../xml/names.js";
import type { PackageScope } from "../../xpath/context.js";
import type { DecimalFormat } from "../../xpath/format/number.js";
import type { Sequence } from "../../xpath/values/items.js";
import type { Host } from "../engine.js";
import { Mistakes } from "../mistakes.js";
import type { InstructionOf } from "./instructions.js";
import type { Place } from "./place.js";

/** What an xsl:namespace-alias puts in the place of a namespace. */
export interface Alias {
  readonly prefix: string;
  readonly uri: string;
}

/** Ends a reading in Xalan's dialect: the stylesheet can only have run on Saxon. */
export class BeyondXalan extends Error {}

/** An element that can note a static error. */
export interface Noting {
  mistake(code: string, message: string): unknown;
}

interface Options {
  readonly staticParameters?: ReadonlyMap<QName, Sequence>;
  readonly packageNumber?: number;
  readonly mistakes?: Mistakes;
  /** Not even the mistakes that the dialect passes are run through. */
  readonly isStrict?: boolean;
}

/** What all the elements of a package share while it is read. */
export class Reading {
  readonly dialect: Dialect;
  /** For static expressions. Without one, they read nothing. */
  readonly host: Host | undefined;
  readonly staticParameters: ReadonlyMap<QName, Sequence>;
  /** The value of each static xsl:variable and xsl:param. */
  readonly staticValues = new Map<Place, Sequence>();
  /** By the namespace in the stylesheet. This and the next four are filled before any instruction is read. */
  readonly aliases = new Map<string, Alias>();
  readonly collations = new Map<string, string>();
  readonly javaNamespaces = new Map<string, string>();
  readonly characterMaps = new Map<number, ReadonlyMap<string, string>>();
  readonly decimalFormats = new Map<QName, DecimalFormat>();
  readonly attributeSetNames = new Set<number>();
  readonly accumulatorNames = new Map<number, QName>();
  readonly package: PackageScope;
  /** Where there are several packages: the name in the program of each declaration, and what mode="#all" means. */
  readonly linkedNames = new Map<Place, QName>();
  allModes: readonly QName[] | undefined;
  /** They are checked once all templates are known. */
  readonly calls: { readonly call: InstructionOf<"call-template">; readonly element: Noting }[] = [];
  readonly mistakes: Mistakes;
  readonly #isStrict: boolean;
  #guarded = false;

  constructor(
    dialect: Dialect,
    host: Host | undefined,
    { staticParameters = new Map(), packageNumber = 0, mistakes = new Mistakes(), isStrict = false }: Options = {},
  ) {
    this.package = { number: packageNumber, bindings: new Map() };
    this.dialect = dialect;
    this.host = host;
    this.mistakes = mistakes;
    this.#isStrict = isStrict;
    this.staticParameters = staticParameters;
  }

  /** Notes a static error that Xalan passes too. The caller goes on as those that run through it do. */
  slip(code: string, message: string, { location }: Place): void {
    const { passesMistakes, runsThroughErrors } = this.dialect;
    this.mistakes.note(code, message, location, runsThroughErrors || (passesMistakes && !this.#isStrict));
  }

  /** Notes the use of something that Xalan lacks. */
  needsSaxon(): void {
    if (this.dialect.version === 1 && !this.#guarded) throw new BeyondXalan();
  }

  /** Reads code that, if `guarded`, the stylesheet runs only after asking what the processor has. */
  within<Result>(guarded: boolean, read: () => Result): Result {
    const outer = this.#guarded;
    this.#guarded ||= guarded;
    try {
      return read();
    } finally {
      this.#guarded = outer;
    }
  }

  hasAttributeSet(name: QName): boolean {
    return this.attributeSetNames.has(name.fingerprint);
  }
}
