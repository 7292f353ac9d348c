// Java's collators order letters as Intl's do, but not spaces and symbols. So each of those is exchanged for a
// character that Intl puts where Java puts the original.

const SYMBOLS_IN_JAVA_ORDER = "_¯,;:!¡?¿/.´`^¨~·¸'\"«»()[]{}§¶©®@¤¢$€£¥*\\&#%+±÷×<=>¬|¦°";
const SPACES = " \t\n\r\u00A0";
const DASHES = "-\u00AD\u2010\u2011\u2012\u2013\u2014\u2015\u2212";
/** To Java, spaces and dashes count only as accents do: a space less than any accent, and a dash more. */
const LIGHT_ACCENT = "\u0332";
const HEAVY_ACCENT = "\u20D2";

/** By character code. */
let standIns: string[] | undefined;

function listStandIns(): string[] {
  const collator = new Intl.Collator("en");
  const symbols = Array.from(SYMBOLS_IN_JAVA_ORDER);
  const inIntlOrder = symbols.toSorted((a, b) => collator.compare(a, b));
  const list: string[] = [];
  for (const [rank, symbol] of symbols.entries()) list[symbol.charCodeAt(0)] = inIntlOrder[rank];
  for (const space of SPACES) list[space.charCodeAt(0)] = LIGHT_ACCENT;
  for (const dash of DASHES) list[dash.charCodeAt(0)] = HEAVY_ACCENT;
  return list;
}

function exchanged(text: string): string {
  standIns ??= listStandIns();
  let result = "";
  let copied = 0;
  for (let at = 0; at < text.length; at++) {
    const standIn = standIns[text.charCodeAt(at)];
    if (standIn === undefined) continue;
    result += text.slice(copied, at) + standIn;
    copied = at + 1;
  }
  return result + text.slice(copied);
}

export function withJavaSymbols(compare: (a: string, b: string) => number): (a: string, b: string) => number {
  return (a, b) => (a === b ? 0 : compare(exchanged(a), exchanged(b)));
}
