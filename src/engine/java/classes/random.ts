import { createHash, randomBytes } from "node:crypto";
import { defineClass, type JavaEnvironment, JavaObject, raise } from "../definition.js";
import { longHash } from "../objects.js";

const MULTIPLIER = 0x5deece66dn;

/** The generator that Java specifies, so that a seed gives the same numbers. */
class Generator {
  #seed = 0n;

  constructor(seed: number) {
    this.reset(seed);
  }

  reset(seed: number): void {
    this.#seed = BigInt.asUintN(48, BigInt(seed) ^ MULTIPLIER);
  }

  next(bits: number): number {
    this.#seed = BigInt.asUintN(48, this.#seed * MULTIPLIER + 11n);
    return Number(this.#seed >> BigInt(48 - bits)) | 0;
  }

  below(bound: number): number {
    if (bound <= 0) raise("IllegalArgumentException", "bound must be positive");
    if ((bound & -bound) === bound) return Math.floor((bound * this.next(31)) / 2 ** 31);
    for (;;) {
      const bits = this.next(31);
      if (bits - (bits % bound) + bound <= 2 ** 31) return bits % bound;
    }
  }
}

const random = defineClass<Generator>({
  name: "java.util.Random",
  constructors: {
    "()": (environment: JavaEnvironment) => new Generator(Math.floor(environment.random() * 2 ** 48)),
    "(long)": (seed) => new Generator(seed),
  },
  methods: {
    "void setSeed(long)": (generator, seed) => generator.reset(seed),
    "int nextInt()": (generator) => generator.next(32),
    "int nextInt(int)": (generator, bound) => generator.below(bound),
    "long nextLong()": (generator) => generator.next(32) * 2 ** 32 + generator.next(32),
    "boolean nextBoolean()": (generator) => generator.next(1) !== 0,
    "float nextFloat()": (generator) => generator.next(24) / 2 ** 24,
    "double nextDouble()": (generator) => (generator.next(26) * 2 ** 27 + generator.next(27)) / 2 ** 53,
  },
});

const UUID = "java.util.UUID";

/** Its state is 32 hexadecimal digits. */
function uuidOf(bytes: Buffer, version: number): JavaObject {
  bytes[6] = (bytes[6] & 0x0f) | (version << 4);
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return new JavaObject(UUID, bytes.toString("hex"));
}

const uuid = defineClass<string>({
  name: UUID,
  statics: {
    [`${UUID} randomUUID()`]: (environment: JavaEnvironment) => {
      // Asking keeps the page out of the cache. Sites use these as secrets, so the bytes are the system's own.
      environment.random();
      return uuidOf(randomBytes(16), 4);
    },
    [`${UUID} nameUUIDFromBytes(byte[])`]: (bytes: number[]) =>
      uuidOf(createHash("md5").update(Uint8Array.from(bytes)).digest(), 3),
    [`${UUID} fromString(String)`]: (text: string) =>
      /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)
        ? new JavaObject(UUID, text.replaceAll("-", "").toLowerCase())
        : raise("IllegalArgumentException", `Invalid UUID string: ${text}`),
  },
  methods: {
    "String toString()": (digits) => digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
    "int version()": (digits) => Number.parseInt(digits[12], 16),
    "int hashCode()": (digits) => longHash(BigInt(`0x${digits.slice(0, 16)}`) ^ BigInt(`0x${digits.slice(16)}`)),
    "boolean equals(Object)": (digits, other) => other?.className === UUID && other.state === digits,
  },
});

export const randomClasses = [random, uuid];
