/** Fixed text, or what stands between a pair of braces. */
export type TemplatePart = string | { readonly source: string };

/**
 * Takes a value template apart (section 5.6). If `onMistake` returns, the rest is read as Xalan reads it. Before XSLT
 * 3.0, braces could not be empty.
 */
export function splitTemplate(
  text: string,
  onMistake: (code: string, message: string) => void,
  allowsEmpty = true,
): TemplatePart[] {
  const parts: TemplatePart[] = [];
  const braces = /\{\{|\}\}|[{}]/g;
  let fixed = "";
  let from = 0;
  for (let brace = braces.exec(text); brace; brace = braces.exec(text)) {
    fixed += text.slice(from, brace.index);
    if (brace[0] === "}") onMistake("XTSE0370", `"${text}" has a } that closes nothing. Write }} for a brace.`);
    if (brace[0] === "{") {
      const end = expressionEnd(text, braces.lastIndex);
      if (end === undefined) {
        onMistake("XTSE0350", `"${text}" has a { that is not closed. Write {{ for a brace.`);
        from = text.length;
        break;
      }
      const source = text.slice(braces.lastIndex, end);
      if (!isBlank(source)) {
        if (fixed !== "") parts.push(fixed);
        fixed = "";
        parts.push({ source });
      } else if (!allowsEmpty) {
        onMistake("XPST0003", `"${text}" has braces with no expression. Write {{ and }} for braces.`);
      }
      braces.lastIndex = end + 1;
    } else {
      fixed += brace[0][0];
    }
    from = braces.lastIndex;
  }
  fixed += text.slice(from);
  return fixed === "" ? parts : [...parts, fixed];
}

/** Whether there is nothing but white space and comments. */
function isBlank(source: string): boolean {
  const uncommented = source.replace(/\(:(?:(?!\(:).)*?:\)/gs, "");
  return uncommented === source ? source.trim() === "" : isBlank(uncommented);
}

/** Where the brace is that closes an expression. Those in strings and comments do not count. */
function expressionEnd(text: string, start: number): number | undefined {
  let comments = 0;
  let braces = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (text.startsWith("(:", at) || (comments > 0 && text.startsWith(":)", at))) {
      comments += character === "(" ? 1 : -1;
      at++;
    } else if (comments > 0) {
      continue;
    } else if (character === '"' || character === "'") {
      at = text.indexOf(character, at + 1);
      if (at < 0) return undefined;
    } else if (character === "{") {
      braces++;
    } else if (character === "}" && braces-- === 0) {
      return at;
    }
  }
  return undefined;
}
