import type { Escapes } from "../connection.js";

const part = (code: string): string => `cast(strftime('%${code}', #) as integer)`;
/** Names two arguments, for SQL that takes them in another order. */
const withNames = (sql: string): string => `(select ${sql} from (select # as one, # as other))`;
const later = (count: number, unit: string): string =>
  withNames(`datetime(other, (one * ${count}) || ' ${unit}', 'floor')`);
const elapsed = (seconds: number): string => `((-unixepoch(#) + unixepoch(#)) / ${seconds})`;
const named = (code: string, first: number, names: string): string => {
  const cases = names.split(" ").map((name, index) => `when ${first + index} then '${name}'`);
  return `case ${part(code)} ${cases.join(" ")} end`;
};

export const sqliteEscapes: Escapes = {
  call: (routine, returnsValue) => (returnsValue ? `select ${routine}` : `select * from ${routine}`),
  typesDates: false,
  // SQLite keeps dates as text, and would cast them to the number of their year.
  types: { binary: "blob", date: "text", time: "text", timestamp: "text", varbinary: "blob" },
  functions: {
    "ascii/1": "unicode(#)",
    "char_length/1": "length(#)",
    "character_length/1": "length(#)",
    "concat/2": "((#) || (#))",
    "curdate/0": "date('now', 'localtime')",
    "current_date/0": "date('now', 'localtime')",
    "current_time/0": "time('now', 'localtime')",
    "current_timestamp/0": "datetime('now', 'localtime')",
    "curtime/0": "time('now', 'localtime')",
    "dayname/1": named("w", 0, "Sunday Monday Tuesday Wednesday Thursday Friday Saturday"),
    "dayofmonth/1": part("d"),
    "dayofweek/1": `(${part("w")} + 1)`,
    "dayofyear/1": part("j"),
    "hour/1": part("H"),
    "lcase/1": "lower(#)",
    "left/2": "substr(#, 1, #)",
    "length/1": "length(rtrim(#))",
    "locate/2": withNames("instr(other, one)"),
    "log/1": "ln(#)",
    "minute/1": part("M"),
    "mod/2": "((#) % (#))",
    "month/1": part("m"),
    "monthname/1": named(
      "m",
      1,
      "January February March April May June July August September October November December",
    ),
    "now/0": "datetime('now', 'localtime')",
    "quarter/1": `((${part("m")} + 2) / 3)`,
    "rand/0": "(random() / 18446744073709551616.0 + 0.5)",
    "repeat/2": withNames("replace(hex(zeroblob(other)), '00', one)"),
    "right/2": withNames("substr(one, -other, other)"),
    "second/1": part("S"),
    "space/1": "replace(hex(zeroblob(#)), '00', ' ')",
    "timestampadd/second": later(1, "seconds"),
    "timestampadd/minute": later(1, "minutes"),
    "timestampadd/hour": later(1, "hours"),
    "timestampadd/day": later(1, "days"),
    "timestampadd/week": later(7, "days"),
    "timestampadd/month": later(1, "months"),
    "timestampadd/quarter": later(3, "months"),
    "timestampadd/year": later(1, "years"),
    "timestampdiff/second": elapsed(1),
    "timestampdiff/minute": elapsed(60),
    "timestampdiff/hour": elapsed(3600),
    "timestampdiff/day": elapsed(86_400),
    "timestampdiff/week": elapsed(604_800),
    "ucase/1": "upper(#)",
    "week/1": part("V"),
    "year/1": part("Y"),
  },
};
