import mysql, { type FieldPacket } from "mysql2";
import { type Cell, QueryError } from "../connection.js";

/** What a dburl says about values. */
export interface Spelling {
  readonly tinyInt1isBit: boolean;
  readonly yearIsDateType: boolean;
  readonly zeroDates: "exception" | "null" | "round";
}

const { Types } = mysql;
const ZERO_DATE = /^0000-00-00/;

const withoutZeroFill = (digits: string): string => digits.replace(/^0+(?=\d)/, "");

/** As java.sql.Timestamp: with the fraction's digits that count, and at least one. */
function timestamp(text: string): string {
  return text.includes(".") ? text.replace(/(?<=\.\d+?)0+$/, "") : `${text}.0`;
}

function date(text: string, column: string, { zeroDates }: Spelling): Cell {
  const isZero = ZERO_DATE.test(text);
  if (isZero && zeroDates === "null") return null;
  if (isZero && zeroDates === "exception") {
    throw new QueryError(
      `The column "${column}" holds the date 0000-00-00. Add zeroDateTimeBehavior=convertToNull to the dburl.`,
    );
  }
  const real = text.replace(ZERO_DATE, "0001-01-01");
  return real.includes(" ") ? timestamp(real) : real;
}

/** Spells a value as Java does the object that Connector/J makes of it. */
export function toCell(bytes: Buffer | null, field: FieldPacket, spelling: Spelling): Cell {
  if (bytes === null) return null;
  const text = bytes.toString();
  switch (field.columnType) {
    case Types.BIT:
      return field.columnLength === 1 ? String(bytes[0] === 1 || text === "1") : text;
    case Types.TINY:
      return field.columnLength === 1 && spelling.tinyInt1isBit ? String(text !== "0") : withoutZeroFill(text);
    case Types.SHORT:
    case Types.INT24:
    case Types.LONG:
    case Types.LONGLONG:
    case Types.NEWDECIMAL:
    case Types.DOUBLE:
      return withoutZeroFill(text);
    case Types.FLOAT:
      return withoutZeroFill(/[.e]/.test(text) ? text : `${text}.0`);
    case Types.YEAR:
      return spelling.yearIsDateType ? `${text}-01-01` : text;
    case Types.DATE:
    case Types.DATETIME:
    case Types.TIMESTAMP:
      return date(text, field.name, spelling);
    default:
      return text;
  }
}
