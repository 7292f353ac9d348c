// XPath's values as Java's, and back.
import { type JavaEnvironment, JavaObject, type JavaValue } from "../../java/definition.js";
import { choose, type Fit, invoke, isInstance, membersNamed, OBJECT, STRING } from "../../java/members.js";
import { javaText, lineageOf, narrowed } from "../../java/objects.js";
import { itemBoolean, numberOf, numberOf1, stringValueOf, stringValueOf1 } from "../../xpath/runtime/items.js";
import { derivesFrom, xs } from "../../xpath/values/atomic-types.js";
import { cast } from "../../xpath/values/cast.js";
import { DateTimeValue } from "../../xpath/values/dates.js";
import {
  EMPTY,
  type Item,
  isAtomic,
  isNode,
  isUntyped,
  type Sequence,
  TextValue,
  typeOf,
} from "../../xpath/values/items.js";
import { isNumeric } from "../../xpath/values/numbers.js";

/** To all but a call of Java, an object is the text that its toString() gives at that moment. */
export class JavaItem extends TextValue {
  readonly value: JavaValue;

  constructor(value: JavaValue, text: () => string) {
    super(xs.untypedAtomic, "");
    this.value = value;
    Object.defineProperty(this, "text", { get: text });
  }
}

/** Items that Java only keeps, such as nodes in a map. */
class Kept {
  readonly items: Sequence;

  constructor(items: Sequence) {
    this.items = items;
  }

  toString(): string {
    return stringValueOf1(this.items[0]);
  }
}

const TEXT = "java.lang.CharSequence";
const DATE = "java.util.Date";
const BIG_DECIMAL = "java.math.BigDecimal";
const BIG_INTEGER = "java.math.BigInteger";
const WHOLE = ["long", "int", "short", "byte"];
const NUMBERS = ["double", "float", ...WHOLE];

type Kind = "string" | "boolean" | "double" | "decimal" | "integer" | "date" | "untyped" | "other";

/** The types that each kind of value can be passed as, best first. */
const XALAN_ORDER: Partial<Record<Kind, readonly string[]>> = {
  string: [STRING, OBJECT, TEXT, "char", ...NUMBERS, "boolean"],
  boolean: ["boolean", OBJECT, STRING, TEXT],
  double: [...NUMBERS, "char", "boolean", STRING, OBJECT, TEXT],
  untyped: [STRING, OBJECT, TEXT, "char", ...NUMBERS, "boolean"],
};
const SAXON_ORDER: Record<Kind, readonly string[]> = {
  string: [STRING, TEXT, "char", OBJECT],
  boolean: ["boolean", OBJECT],
  double: ["double", "float", OBJECT, ...WHOLE],
  decimal: [BIG_DECIMAL, "double", "float", OBJECT, ...WHOLE],
  integer: [BIG_INTEGER, BIG_DECIMAL, ...WHOLE, "double", "float", OBJECT],
  date: [DATE, OBJECT, STRING],
  untyped: [STRING, TEXT, ...NUMBERS, "boolean", "char", OBJECT],
  other: [OBJECT, STRING, TEXT],
};

function kindOf(item: Item | undefined): Kind {
  if (item === undefined || isNode(item) || isUntyped(item)) return "untyped";
  if (!isAtomic(item)) return "other";
  if (typeof item === "string" || item instanceof TextValue) return "string";
  if (typeof item === "boolean") return "boolean";
  if (item instanceof DateTimeValue) return item.type === xs.dateTime || item.type === xs.date ? "date" : "other";
  if (!isNumeric(item)) return "other";
  if (derivesFrom(typeOf(item), xs.integer)) return "integer";
  return typeOf(item) === xs.decimal ? "decimal" : "double";
}

/** The rules of one processor. */
export class Conversions {
  readonly #isXalan: boolean;
  readonly #environment: JavaEnvironment;

  constructor(isXalan: boolean, environment: JavaEnvironment) {
    this.#isXalan = isXalan;
    this.#environment = environment;
  }

  readonly fit = (items: Sequence, type: string): Fit | undefined => {
    const [first] = items;
    if (first instanceof JavaItem && items.length === 1) {
      const fit = this.#fitObject(first.value, type);
      if (fit || !type.endsWith("[]")) return fit;
    }
    if (type.endsWith("[]")) {
      const fits = items.map((item) => this.fit([item], type.slice(0, -2)));
      if (!fits.every((fit) => fit !== undefined)) return undefined;
      return { cost: items.length > 1 ? 0 : 20, value: () => fits.map((fit) => fit.value()) };
    }
    if (items.length > 1 && !this.#isXalan && type !== OBJECT) return undefined;
    const kind = this.#kindOf(first);
    const cost = ((this.#isXalan && XALAN_ORDER[kind]) || SAXON_ORDER[kind]).indexOf(type);
    if (cost >= 0) return { cost, value: () => this.#convert(items, type) };
    // Such as a Number or a Comparable.
    const isPlain = kind !== "untyped" && kind !== "other" && type.includes(".");
    const boxed = isPlain ? this.#asObject(items) : undefined;
    return isPlain && isInstance(boxed, type, this.#environment) ? { cost: 15, value: () => boxed } : undefined;
  };

  #kindOf(item: Item | undefined): Kind {
    return this.#isXalan && isNumeric(item) ? "double" : kindOf(item);
  }

  #fitObject(value: JavaValue, type: string): Fit | undefined {
    if (type === OBJECT) return { cost: 10, value: () => value };
    if (Array.isArray(value)) return type.endsWith("[]") ? { cost: 0, value: () => value } : undefined;
    const distance = value instanceof JavaObject ? lineageOf(value.className, this.#environment).indexOf(type) : -1;
    if (distance >= 0) return { cost: distance, value: () => value };
    return type === STRING ? { cost: 20, value: () => javaText(value, this.#environment) } : undefined;
  }

  #convert(items: Sequence, type: string): JavaValue {
    const [first] = items;
    const text = this.#isXalan ? stringValueOf1 : stringValueOf;
    if (type === STRING || type === TEXT) return text(first);
    if (type === "char") return typeof first === "number" ? String.fromCharCode(first) : text(first).charAt(0);
    if (type === "boolean") return itemBoolean(first);
    if (NUMBERS.includes(type)) return narrowed((this.#isXalan ? numberOf1 : numberOf)(first), type);
    if (type === BIG_DECIMAL || type === BIG_INTEGER) return this.#call(type, "new", null, [[text(first)]]);
    return this.#asObject(items);
  }

  #asObject(items: Sequence): JavaValue {
    const [first] = items;
    if (first === undefined) return null;
    if (items.length > 1 || isNode(first)) return new Kept(items);
    switch (this.#kindOf(first)) {
      case "string":
      case "untyped":
        return stringValueOf(first);
      case "boolean":
        return first;
      case "double":
        return numberOf(first);
      case "integer":
        return new JavaObject("java.lang.Long", numberOf(first));
      case "decimal":
        return this.#convert(items, BIG_DECIMAL);
      case "date": {
        const text = stringValueOf(cast(first as DateTimeValue, xs.dateTime)).replace(
          // JavaScript reads a year that is negative or has five digits only as a sign and six digits.
          /^(-?)(\d+)/,
          (_all, sign: string, year: string) => (sign || "+") + year.padStart(6, "0"),
        );
        return this.#call(DATE, "new", null, [[BigInt(Date.parse(text) || 0)]]);
      }
      default:
        return new Kept(items);
    }
  }

  #call(className: string, name: string, target: JavaValue, args: readonly Sequence[]): JavaValue {
    const choice = choose(membersNamed(className, name), args, this.fit);
    return choice && invoke(choice, target, this.#environment);
  }

  /** The value whose method is called. */
  targetOf(items: Sequence, className: string | undefined): JavaValue {
    const [first] = items;
    if (first instanceof JavaItem) return first.value;
    if (className === STRING || (className === undefined && isNode(first))) return this.#convert(items, STRING);
    const box = /^java\.lang\.(Integer|Long|Short|Byte|Float)$/.exec(className ?? "");
    if (box && isNumeric(first)) return new JavaObject(box[0], numberOf(first));
    return (className === undefined ? undefined : this.fit(items, className)?.value()) ?? this.#asObject(items);
  }

  /** `type` is what the member declares. */
  toItems(value: JavaValue, type: string): Sequence {
    if (value === null || value === undefined) return EMPTY;
    if (value instanceof Kept) return value.items;
    if (typeof value === "string" || typeof value === "boolean") return [value];
    if (typeof value === "number") return [this.#number(value, type)];
    if (Array.isArray(value) && !this.#isXalan) return value.flatMap((each) => this.toItems(each, type.slice(0, -2)));
    return (
      (value instanceof JavaObject && this.#unboxed(value, type)) || [new JavaItem(value, () => this.#textOf(value))]
    );
  }

  /** Xalan writes any Number as it writes its own. */
  #textOf(value: JavaValue): string {
    const text = javaText(value, this.#environment);
    return this.#isXalan && isInstance(value, "java.lang.Number") ? stringValueOf1(Number(text)) : text;
  }

  #number(number: number, type: string): Item {
    if (this.#isXalan) return number;
    if (type === "float") return cast(number, xs.float);
    return WHOLE.includes(type) ? BigInt(number) : number;
  }

  #unboxed(object: JavaObject, type: string): Sequence | undefined {
    const { className, state } = object;
    if (/^java\.lang\.(?:Boolean|Double|Character)$/.test(className)) return this.toItems(state, "double");
    if (this.#isXalan) return undefined;
    const box = /^java\.lang\.(Integer|Long|Short|Byte|Float)$/.exec(className)?.[1];
    if (box) return this.toItems(state, box === "Float" ? "float" : "long");
    if (className === DATE) {
      const time = new Date(Number(this.#call(className, "getTime", object, [])));
      return [cast(time.toISOString().replace(/^\+0*|(?<=^-)00/, ""), xs.dateTime)];
    }
    // What a constructor makes stays whole, so that things can be added to it.
    if (type !== className && isInstance(object, "java.util.Collection")) {
      return this.toItems(this.#call(className, "toArray", object, []), `${OBJECT}[]`);
    }
    if (className === BIG_DECIMAL || className === BIG_INTEGER) {
      const text = className === BIG_DECIMAL ? this.#call(className, "toPlainString", object, []) : javaText(object);
      return [cast(String(text), className === BIG_DECIMAL ? xs.decimal : xs.integer)];
    }
    return undefined;
  }
}
