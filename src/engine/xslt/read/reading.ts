import type { Dialect } from "../../dialect.js";
import type { QName } from "../../xml/names.js";
import type { PackageScope } from "../../xpath/context.js";
import type { DecimalFormat } from "../../xpath/format/number.js";
import type { Sequence } from "../../xpath/values/items.js";
import type { Host } from "../engine.js";
import type { InstructionOf } from "./instructions.js";
import type { Place } from "./place.js";

/** What an xsl:namespace-alias puts in the place of a namespace. */
export interface Alias {
  readonly prefix: string;
  readonly uri: string;
}

/** Ends a reading in Xalan's dialect: the stylesheet can only have run on Saxon. */
export class BeyondXalan extends Error {}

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
  readonly calls: { readonly call: InstructionOf<"call-template">; readonly element: Place }[] = [];
  #guarded = false;

  constructor(
    dialect: Dialect,
    host: Host | undefined,
    staticParameters: ReadonlyMap<QName, Sequence> = new Map(),
    packageNumber = 0,
  ) {
    this.package = { number: packageNumber, bindings: new Map() };
    this.dialect = dialect;
    this.host = host;
    this.staticParameters = staticParameters;
  }

  /** Notes the use of something that Xalan lacks. */
  needsSaxon(): void {
    if (this.dialect.version === 1 && !this.#guarded) throw new BeyondXalan();
  }

  /** Reads code that, if `guarded`, the stylesheet runs only after asking what the processor has. */
  within<Result>(guarded: boolean, read: () => Result): Result {
    const outer = this.#guarded;
    this.#guarded ||= guarded;
    const result = read();
    this.#guarded = outer;
    return result;
  }

  hasAttributeSet(name: QName): boolean {
    return this.attributeSetNames.has(name.fingerprint);
  }
}
