import { join } from "node:path";
import { sqlTransformer } from "../../../dist/components/sql/transformer.js";
import { noDependencies } from "../../../dist/sources/dependencies.js";
import { parseXml } from "../../../dist/engine/xml/parse.js";
import { serializeToString } from "../../../dist/engine/xml/serialize/index.js";

export const NAMESPACE = "http://apache.org/cocoon/SQL/2.0";

/** Stands for the request's value in a query. */
export const Q = '<substitute-value name="q"/>';

export function dataSource(settings, poolSizes = {}) {
  const pool = { name: "pool-controller", attributes: poolSizes, text: "", children: [] };
  return { name: "db", configuration: { name: "jdbc", attributes: {}, text: "", children: [pool] }, ...settings };
}

export function sqliteSource(folder: string, poolSizes = {}) {
  return dataSource({ url: "jdbc:sqlite:site.db", file: join(folder, "site.db") }, poolSizes);
}

export function query(sql: string, more = "") {
  return `<execute-query><query>${sql}</query>${more}</execute-query>`;
}

export function queries(...statements: string[]) {
  return statements.map((sql) => query(sql)).join("");
}

/** The sql transformer on one data source. Each call of `run` is one request. */
export function database(source) {
  const log: string[] = [];
  const failures: string[] = [];
  const write = (line: string) => void log.push(line);
  const context = {
    site: { root: "/site", dataSources: [source] },
    log: { debug: write, info: write, warn: write, error: write },
    provenance: { stages: [], dependencies: noDependencies(), request: {} },
    holdsFailure: (reason: string) => void failures.push(reason),
  };

  /** `request` holds the parameters that come from the request, and `sitemap` those that the sitemap spells. */
  async function run(content: string, request = {}, sitemap: object = { "use-connection": source.name }) {
    const input = parseXml(`<s:page xmlns:s="urn:page" xmlns="${NAMESPACE}">${content}</s:page>`);
    const location = { uri: "file:///site/sitemap.xmap", line: 7, column: 9 };
    const step = { parameters: { ...sitemap, ...request }, untrusted: Object.keys(request), location };
    const output = serializeToString(await sqlTransformer.transform(input, step, context, undefined));
    return output.replace(/^<s:page[^>]*>|<\/s:page>$/g, "");
  }

  /** The text of each column of each row of one query, or of its error. */
  async function values(sql: string, request = {}, more = "") {
    const tree = parseXml(await run(query(sql, more), request));
    const nodes = Array.from({ length: tree.size }, (_, node) => node);
    if (tree.size > 2 && tree.name(2).local === "error") return [`error: ${tree.stringValue(2)}`];
    return nodes
      .filter((node) => node > 0 && tree.name(tree.parent(node)).local === "row")
      .map((node) => tree.stringValue(node));
  }

  return { run, values, log, failures };
}
