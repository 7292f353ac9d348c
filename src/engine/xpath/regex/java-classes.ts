import { blockRanges } from "./blocks.js";
import { propertySet } from "./characters.js";

// The named classes of java.util.regex, as members of a class under JavaScript's `v` flag. Each is given for ASCII,
// and then for the flag U.

const WORD = "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}";
const VISIBLE = "[^\\p{White_Space}\\p{Cc}\\p{Cs}\\p{Cn}]";

/** Small letters follow a backslash; the rest are the names of POSIX. */
const CLASSES = new Map<string, readonly [ascii: string, unicode?: string]>([
  ["d", ["0-9", "\\p{Nd}"]],
  ["w", ["a-zA-Z0-9_", WORD]],
  ["s", [" \\t-\\r", "\\p{White_Space}"]],
  ["h", ["\\t\\u180e\\p{Zs}"]],
  ["v", ["\\n-\\r\\x85\\u2028\\u2029"]],
  ["Lower", ["a-z", "\\p{Lowercase}"]],
  ["Upper", ["A-Z", "\\p{Uppercase}"]],
  ["ASCII", ["\\p{ASCII}"]],
  ["Alpha", ["a-zA-Z", "\\p{Alphabetic}"]],
  ["Digit", ["0-9", "\\p{Nd}"]],
  ["Alnum", ["a-zA-Z0-9", "\\p{Alphabetic}\\p{Nd}"]],
  ["Punct", ["\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e", "\\p{P}"]],
  ["Graph", ["\\x21-\\x7e", VISIBLE]],
  ["Print", ["\\x20-\\x7e", `${VISIBLE}\\p{Zs}`]],
  ["Blank", [" \\t", "\\t\\p{Zs}"]],
  ["Cntrl", ["\\x00-\\x1f\\x7f", "\\p{Cc}"]],
  ["XDigit", ["0-9a-fA-F", "\\p{Nd}\\p{Hex_Digit}"]],
  ["Space", [" \\t-\\r", "\\p{White_Space}"]],
  ["javaLowerCase", ["\\p{Lowercase}"]],
  ["javaUpperCase", ["\\p{Uppercase}"]],
  ["javaLetter", ["\\p{L}"]],
  ["javaDigit", ["\\p{Nd}"]],
  ["javaLetterOrDigit", ["\\p{L}\\p{Nd}"]],
  ["javaSpaceChar", ["\\p{Z}"]],
  ["javaWhitespace", ["\\t-\\r\\x1c-\\x1f[\\p{Z}--[\\xa0\\u2007\\u202f]]"]],
]);

export function javaClass(name: string, isUnicode: boolean): string | undefined {
  const [ascii, unicode = ascii] = CLASSES.get(name) ?? [];
  return isUnicode ? unicode : ascii;
}

/** What `\p{name}` holds: a class of POSIX, a category, a block, a script or a binary property. */
export function javaProperty(name: string, isUnicode: boolean): string | undefined {
  const [, prefix = "", rest] = /^(In|Is|\w+=)?(.*)$/s.exec(name) as RegExpExecArray;
  if (["In", "blk=", "block="].includes(prefix)) return blockRanges(rest.replaceAll(/[ _]/g, ""));
  const own = rest.length > 1 ? javaClass(rest, isUnicode || prefix === "Is") : undefined;
  if (prefix === "") return own ?? (rest.startsWith("Is") ? undefined : propertySet(rest));
  const titled = rest.toLowerCase().replaceAll(/(?<![a-z])[a-z]/g, (letter) => letter.toUpperCase());
  return own ?? [`\\p{${titled}}`, `\\p{Script=${titled}}`].find((set) => /^\w+$/.test(rest) && isProperty(set));
}

function isProperty(set: string): boolean {
  try {
    return Boolean(new RegExp(set, "v"));
  } catch {
    return false;
  }
}
