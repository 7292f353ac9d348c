/**
 * The same expression, whose matches leave out the groups with these numbers. The methods of strings all go through
 * `exec`, and make their copies by the constructor.
 */
export function withHiddenGroups(regex: RegExp, hidden: readonly number[]): RegExp {
  if (hidden.length === 0) return regex;
  class Hiding extends RegExp {
    override exec(text: string): RegExpExecArray | null {
      const match = super.exec(text);
      for (const group of hidden.toReversed()) {
        match?.splice(group, 1);
        match?.indices?.splice(group, 1);
      }
      return match;
    }
  }
  return new Hiding(regex);
}
