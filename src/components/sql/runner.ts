import { flag } from "../../config/configuration.js";
import type { DataSourceSettings } from "../../config/settings.js";
import { describePlace } from "../../base/errors.js";
import { toXmlCharacters } from "../../engine/xml/legal-text.js";
import type { Context } from "../../pipeline/context.js";
import type { Step } from "../../pipeline/plan.js";
import { type QName, qname } from "../../engine/xml/names.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { type Cell, QueryError, type Result, type Rows } from "./connection.js";
import { findDataSource, Lease } from "./lease.js";
import { writeValue } from "./markup.js";
import { ResultNames } from "./names.js";
import { type AncestorValue, type Query, sqlNamespace } from "./query.js";
import type { Part } from "./statement.js";

const NAME = qname("name");
const NUMBER_OF_ROWS = qname("nrofrows");
const NO_ROWS: Rows = { columns: [], cells: [] };

/** The row of an outer query for which a nested query runs. */
interface OuterRow extends Rows {
  /** Where the row starts in `cells`. */
  readonly start: number;
}

function ancestorValue({ level, column }: AncestorValue, outer: readonly OuterRow[]): Part {
  const { columns, cells, start } = outer[outer.length - level];
  const index = columns.findIndex((each) => each.toLowerCase() === column.toLowerCase());
  if (index < 0) throw new QueryError(`The query ${level} level(s) out has no column "${column}" for ancestor-value.`);
  return { value: cells[start + index] };
}

/** Runs the queries of one step and writes their results. */
export class QueryRunner {
  readonly #step: Step;
  readonly #context: Context;
  readonly #out: Receiver;
  /** Queries share a connection, so that a transaction can span them. */
  readonly #shared = new Map<DataSourceSettings, Lease>();
  readonly #names = new Map<Query, ResultNames>();

  constructor(step: Step, context: Context, out: Receiver) {
    this.#step = step;
    this.#context = context;
    this.#out = out;
  }

  /** `isLast` says that the document has no further query, apart from those within this one. */
  async run(query: Query, isLast: boolean, outer: readonly OuterRow[] = []): Promise<void> {
    const names = this.#namesOf(query);
    let own: Lease | undefined;
    this.#out.startElement(names.rowset);
    try {
      const source = findDataSource(query.settings, this.#context.site.dataSources);
      if (flag(query.settings["own-connection"])) own = await Lease.take(source, this.#context);
      const lease = own ?? this.#shared.get(source) ?? (await this.#share(source));
      const filled = (part: Part | AncestorValue): Part =>
        typeof part !== "string" && "level" in part ? ancestorValue(part, outer) : part;
      const endsLease = (isLast && query.nested.length === 0) || own !== undefined;
      const result = await lease.execute(() => ({ ...query, parts: query.parts.map(filled) }), endsLease);
      await this.#writeResult(query, result, names, outer);
    } catch (thrown) {
      if (!(thrown instanceof QueryError)) throw thrown;
      const detail = thrown.detail === undefined ? "" : ` (${thrown.detail})`;
      this.#log("error", `${query.name ? `query "${query.name}"` : "a query"} failed: ${thrown.message}${detail}`);
      this.#context.holdsFailure("a query failed");
      this.#out.startElement(names.element("error"));
      this.#out.text(toXmlCharacters(thrown.message));
      this.#out.endElement();
    } finally {
      if (own) await this.#end(own);
    }
    this.#out.endElement();
  }

  /** Gives the connections back. */
  async finish(): Promise<void> {
    for (const lease of this.#shared.values()) await this.#end(lease);
  }

  async #share(source: DataSourceSettings): Promise<Lease> {
    const lease = await Lease.take(source, this.#context);
    this.#shared.set(source, lease);
    return lease;
  }

  #end(lease: Lease): Promise<void> {
    if (lease.inTransaction) this.#log("warn", "a transaction was left open and is rolled back. End it with COMMIT.");
    return lease.end();
  }

  #namesOf(query: Query): ResultNames {
    const step = this.#step;
    const names =
      this.#names.get(query) ??
      new ResultNames(query, sqlNamespace(step), step.location, (text) => this.#log("warn", text));
    this.#names.set(query, names);
    return names;
  }

  async #writeResult(query: Query, result: Result, names: ResultNames, outer: readonly OuterRow[]): Promise<void> {
    const out = this.#out;
    const isUpdate = "changes" in result;
    const { columns, cells } = isUpdate ? NO_ROWS : result;
    if (flag(query.settings["show-nr-of-rows"])) {
      const count = query.outParameters.size || (isUpdate ? 0 : cells.length / columns.length);
      out.attribute(NUMBER_OF_ROWS, String(count));
    }
    if (query.name !== undefined) out.attribute(NAME, query.name);

    if (query.outParameters.size > 0) {
      // A routine's outputs arrive as the columns of one row.
      const outputs = [...query.outParameters].sort(([one], [other]) => one - other);
      const elements = outputs.map(([, name]) => names.element(name));
      return this.#writeCells(elements, cells, 0);
    }
    const elements = isUpdate ? [names.element("returncode")] : columns.map((column) => names.column(column));
    const values = isUpdate ? [String(result.changes)] : cells;
    for (let start = 0; start < values.length; start += elements.length) {
      out.startElement(names.row);
      this.#writeCells(elements, values, start);
      for (const nested of query.nested) await this.run(nested, false, [...outer, { columns, cells, start }]);
      out.endElement();
    }
  }

  #writeCells(elements: readonly QName[], cells: readonly Cell[], start: number): void {
    const out = this.#out;
    for (let index = 0; index < elements.length; index++) {
      const cell = cells[start + index];
      out.startElement(elements[index]);
      if (cell) writeValue(cell, out);
      out.endElement();
    }
  }

  #log(level: "warn" | "error", message: string): void {
    this.#context.log[level](`${describePlace(this.#step.location)} IMAGO_SQL ${message}`);
  }
}
