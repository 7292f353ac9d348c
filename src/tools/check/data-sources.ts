import { messageOf } from "../../base/errors.js";
import { QueryError } from "../../components/sql/connection.js";
import { findDataSource } from "../../components/sql/lease.js";
import { loadDriver } from "../../components/sql/pool.js";
import type { DataSourceSettings } from "../../config/settings.js";
import type { Step } from "../../pipeline/plan.js";
import { blanksIn } from "./blanks.js";
import type { Finding, Findings } from "./findings.js";
import { contextAt, type Place, report } from "./place.js";

/** Warns of each dburl that its driver refuses. Cocoon's own cocoon.xconf declares one that has no driver, unused. */
export async function checkDataSources(sources: readonly DataSourceSettings[], findings: Findings): Promise<void> {
  for (const source of sources) {
    const fault = (await loadDriver(source).catch(() => undefined)) && (await faultOf(source));
    if (fault) findings.add(fault);
  }
}

/** Checks the data source that an sql step names. Where it names none, its document may choose any. */
export async function checkQueries(place: Place, { parameters, location }: Step): Promise<void> {
  const { dataSources } = contextAt(place).site;
  const choice = parameters["use-connection"] ?? parameters.dburl;
  const isNamed = choice !== undefined && blanksIn(choice + (parameters.username ?? "")).length === 0;
  try {
    for (const source of isNamed ? [findDataSource(parameters, dataSources)] : dataSources) {
      const fault = await faultOf(source);
      if (fault) report(place, isNamed ? { ...fault, severity: "error" } : fault);
    }
  } catch (error) {
    // Only a warning, as each query may name another.
    report(place, { severity: "warning", code: "IMAGO_CONFIGURATION", message: messageOf(error), location });
  }
}

/** Reads a dburl as the first query would, and connects to nothing. */
async function faultOf(source: DataSourceSettings): Promise<Finding | undefined> {
  try {
    (await loadDriver(source)).readUrl(source);
    return undefined;
  } catch (error) {
    const subject = error instanceof QueryError ? "" : `The data source "${source.name}" cannot be opened: `;
    const message = subject + messageOf(error);
    return { severity: "warning", code: "IMAGO_CONFIGURATION", message, location: { uri: "cocoon.xconf" } };
  }
}
