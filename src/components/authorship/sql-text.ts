import { ImagoError } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import type { Step } from "../../pipeline/plan.js";
import { XmlNode } from "../../engine/xml/node.js";
import { ELEMENT, TEXT, type Tree } from "../../engine/xml/tree.js";
import { clientTextOf, folded, stepsBefore } from "./client-text.js";
import { SiteText } from "./site-text.js";

const QUOTED_OR_COMMENT = /'(?:[^']|'')*'|"(?:[^"]|"")*"|--.*|\/\*[^]*?\*\//g;
/** To MySQL, a backslash may hide a quote. */
const QUOTED_OR_COMMENT_IN_MYSQL = /'(?:[^'\\]|''|\\[^])*'|"(?:[^"\\]|""|\\[^])*"|`[^`]*`|(?:#|--\s).*|\/\*[^]*?\*\//g;
/** What a stylesheet may fairly put outside quotes: numbers, or one name with its order. */
const HARMLESS = /^(?:-?[\d.]+(?: ?, ?-?[\d.]+)*|[\p{L}\p{N}_.]*(?: asc| desc)?)$/u;
/** Takes the place of each value's own text. */
const INSIDE = "\0";

/** The SQL that the element spells, without what the transformer's own elements add. */
function sqlOf(element: XmlNode, namespace: string): string {
  const partOf = (child: XmlNode): string => {
    if (child.kind === TEXT) return child.stringValue;
    return child.name.uri === namespace ? "?" : sqlOf(child, namespace);
  };
  return element.children().map(partOf).join("");
}

/** Whether the value is anywhere but within one pair of quotes. */
function reachesCode(value: string, sql: string, quotedOrComment: RegExp): boolean {
  const hidden = sql.replace(quotedOrComment, (token) =>
    /^['"]/.test(token) ? token[0] + folded(token.slice(1, -1)).replaceAll(value, INSIDE) + token[0] : token,
  );
  return folded(hidden).includes(value);
}

/** Throws if an earlier step has copied text of the request into a query, where it would run as SQL. */
export function refuseRequestSql(input: Tree, namespace: string, step: Step, context: Context): void {
  const steps = stepsBefore(step, context);
  const values = clientTextOf(steps, context.provenance)
    ?.phrases()
    .filter((value) => !HARMLESS.test(value));
  if (!values?.length) return;
  const hasMysql = context.site.dataSources.some(({ url }) => /^jdbc:(?:mysql|mariadb):/i.test(url));
  const readings = hasMysql ? [QUOTED_OR_COMMENT, QUOTED_OR_COMMENT_IN_MYSQL] : [QUOTED_OR_COMMENT];
  let site: SiteText | undefined;
  for (let index = 0; index < input.size; index++) {
    const node = new XmlNode(input, index);
    if (node.kind !== ELEMENT || node.name.uri !== namespace || node.name.local !== "query") continue;
    const sql = sqlOf(node, namespace);
    const whole = folded(sql);
    for (const value of values) {
      if (!whole.includes(value) || !readings.some((reading) => reachesCode(value, sql, reading))) continue;
      if ((site ??= new SiteText(steps, context)).includes(value)) continue;
      throw new ImagoError(
        "IMAGO_BAD_REQUEST",
        "a query is refused: an earlier step has copied text of the request into it, where it would run as SQL. " +
          "Have that step put the value in escape-string or an in-parameter.",
      );
    }
  }
}
