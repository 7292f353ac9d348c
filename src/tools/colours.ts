import { styleText } from "node:util";

/** Left to itself, `styleText` colours pipes and files too, wherever FORCE_COLOR is set. */
const isColoured = process.stdout.isTTY === true && process.stdout.hasColors();

function style(format: Parameters<typeof styleText>[0]): (text: string) => string {
  return (text) => (isColoured ? styleText(format, text, { validateStream: false }) : text);
}

/** For standard output. */
export const colours = {
  bold: style("bold"),
  dim: style("dim"),
  cyan: style("cyan"),
  green: style("green"),
  red: style("red"),
  yellow: style("yellow"),
};
