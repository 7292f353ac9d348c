import { getLineInfo, type Token, tokTypes } from "acorn";

const ROOTS = ["Packages", "java", "javax", "org", "com", "net", "edu"];

/** A name such as `java.util.Collections.sort`, without `Packages.`. */
export interface JavaName {
  readonly path: string;
  readonly line: number;
}

/** The class in a path, which by Java's custom ends at the first capital name. */
export function classIn(path: string): string | undefined {
  return /^(?:[^.]+\.)*?[A-Z][^.]*/.exec(path)?.[0];
}

export function lackingClassMessage(name: string): string {
  return `Imago has no counterpart of the Java class ${name}. Supply one in JavaScript, with map:class.`;
}

/** The Java names that a script spells out. */
export function javaNamesIn(text: string, tokens: readonly Token[]): JavaName[] {
  const wordAt = (index: number) => text.slice(tokens[index].start, tokens[index].end);
  const isDot = (index: number) => tokens[index]?.type === tokTypes.dot;
  const starts = [...tokens.keys()].filter((index) => ROOTS.includes(wordAt(index)) && !isDot(index - 1));
  // A root that also stands alone is a variable of the script's.
  const variables = starts.filter((index) => !isDot(index + 1)).map(wordAt);
  return starts
    .filter((index) => !variables.includes(wordAt(index)))
    .map((first) => {
      const words = [wordAt(first)];
      for (let index = first + 1; isDot(index); index += 2) words.push(wordAt(index + 1));
      return { path: words.join(".").replace(/^Packages\./, ""), line: getLineInfo(text, tokens[first].start).line };
    });
}
