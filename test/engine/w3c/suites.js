import { readFileSync } from "node:fs";
import { join } from "node:path";

const QT3_NAMESPACE = "http://www.w3.org/2010/09/qt-fots-catalog";

/** What differs between the two suites: how cases are read and chosen, and the script of a thread that runs them. */
export async function suiteIn(folder) {
  const isQt3 = readFileSync(join(folder, "catalog.xml"), "utf8").includes(QT3_NAMESPACE);
  const part = (name) => new URL(isQt3 ? `qt3/${name}` : name, import.meta.url);
  const { readCases } = await import(part("catalog.js"));
  const { unmetDependency } = await import(part("claims.js"));
  return { readCases, unmetDependency, worker: part("worker.js") };
}
