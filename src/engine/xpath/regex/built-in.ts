/** V8 spends milliseconds on compiling each, and cannot be interrupted meanwhile. */
const MOST_UNICODE_CLASSES = 1000;

/**
 * Makes a RegExp of a translated pattern. V8 compiles on first use, once for each width of text, and only then finds
 * that a pattern is too large: so it is used here, where the caller can say which pattern is at fault.
 */
export function builtInRegExp(source: string, flags: string, refuse: (cause: string) => never): RegExp {
  if ((source.match(/\\p\{/gi)?.length ?? 0) > MOST_UNICODE_CLASSES) {
    refuse("it has too many classes such as \\w; repeat one with a count, as in \\w{8}");
  }
  try {
    const regexp = new RegExp(source, flags);
    for (const text of ["", "\u0100"]) text.search(regexp);
    return regexp;
  } catch {
    return refuse("it is too long, or repeats too often");
  }
}
