import { isNCName } from "../xml/names.js";

/**
 * Joins an XPath from its author's text and, at the odd places, text from a request. That stays text: it may be part
 * of a string literal, or else only a name or a number. Undefined if it is neither.
 */
export function xpathWithValues(pieces: readonly string[]): string | undefined {
  let expression = "";
  for (const [place, piece] of pieces.entries()) {
    const openQuote = expression.replace(/^(?:'[^']*'|"[^"]*"|[^'"])*/, "").at(0);
    if (place % 2 === 0) expression += piece;
    else if (openQuote) expression += piece.replaceAll(openQuote, openQuote + openQuote);
    else if (isNCName(piece) || /^\d+$/.test(piece)) expression += piece;
    else return undefined;
  }
  return expression;
}

export const XPATH_VALUE_RULE = "takes only a name or a number from the request, outside its string literals.";
