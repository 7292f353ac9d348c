export const XS_NAMESPACE = "http://www.w3.org/2001/XMLSchema";

/** A built-in atomic type of XML Schema. Each exists once, so types are compared with `===`. */
export interface AtomicType {
  /** The local name. */
  readonly name: string;
  readonly base: AtomicType | undefined;
}

/** Each type, after its base. */
const BASES = {
  anyAtomicType: undefined,
  untypedAtomic: "anyAtomicType",
  string: "anyAtomicType",
  normalizedString: "string",
  token: "normalizedString",
  language: "token",
  NMTOKEN: "token",
  Name: "token",
  NCName: "Name",
  ID: "NCName",
  IDREF: "NCName",
  ENTITY: "NCName",
  boolean: "anyAtomicType",
  // Strictly a union of the next three.
  numeric: "anyAtomicType",
  double: "numeric",
  float: "numeric",
  decimal: "numeric",
  integer: "decimal",
  nonPositiveInteger: "integer",
  negativeInteger: "nonPositiveInteger",
  long: "integer",
  int: "long",
  short: "int",
  byte: "short",
  nonNegativeInteger: "integer",
  positiveInteger: "nonNegativeInteger",
  unsignedLong: "nonNegativeInteger",
  unsignedInt: "unsignedLong",
  unsignedShort: "unsignedInt",
  unsignedByte: "unsignedShort",
  duration: "anyAtomicType",
  yearMonthDuration: "duration",
  dayTimeDuration: "duration",
  dateTime: "anyAtomicType",
  dateTimeStamp: "dateTime",
  date: "anyAtomicType",
  time: "anyAtomicType",
  gYearMonth: "anyAtomicType",
  gYear: "anyAtomicType",
  gMonthDay: "anyAtomicType",
  gDay: "anyAtomicType",
  gMonth: "anyAtomicType",
  hexBinary: "anyAtomicType",
  base64Binary: "anyAtomicType",
  anyURI: "anyAtomicType",
  QName: "anyAtomicType",
  NOTATION: "anyAtomicType",
  // A union of nothing, so no value has it.
  error: "anyAtomicType",
} as const;

const byName = new Map<string, AtomicType>();
for (const [name, base] of Object.entries(BASES)) byName.set(name, { name, base: base && byName.get(base) });

export const xs = Object.fromEntries(byName) as Readonly<Record<keyof typeof BASES, AtomicType>>;

/** The type with this local name in the XML Schema namespace. */
export function atomicTypeNamed(local: string): AtomicType | undefined {
  return byName.get(local);
}

export function derivesFrom(type: AtomicType, ancestor: AtomicType): boolean {
  for (let each: AtomicType | undefined = type; each; each = each.base) {
    if (each === ancestor) return true;
  }
  return false;
}
