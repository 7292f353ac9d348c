import pg from "pg";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { openRecords } from "../../../../dist/features/records/open.js";
import { settingsOf } from "../../../../dist/site/options.js";
import { startPostgres } from "../../../support/postgres.js";
import { temporaryFolder } from "../../../support/site.js";
import { FEATURES } from "../../../../dist/features/index.js";

/** The store that a site's cocoon.xconf chooses, as another process would have it. */
export function storeOf(folder: string) {
  const store = openRecords(settingsOf({ features: FEATURES, folder }));
  onTestFinished(() => store.close());
  return store;
}

/** One server for the tests of a `describe`, each of which takes a schema to itself. */
export function sharedPostgres() {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  let schemas = 0;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server?.stop());

  async function query(sql: string) {
    const { port, user, password } = server;
    const client = new pg.Client({ host: "127.0.0.1", port, user, password, database: "postgres" });
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }

  /** An empty `schema` leaves the attribute out. */
  function place({
    schema = `site${++schemas}`,
    url = server.url,
    password = server.password,
    jdbc = "",
    inside = "",
  } = {}) {
    const xconf = `<cocoon>
      <datasources>
        <jdbc name="shared"><dburl>${url}</dburl><user>${server.user}</user><password>${password}</password>${jdbc}</jdbc>
      </datasources>
      <records data-source="shared" ${schema && `schema='${schema}'`}>${inside}</records>
    </cocoon>`;
    const files = { "cocoon.xconf": xconf };
    return { schema, files, open: () => storeOf(temporaryFolder(files)) };
  }

  return { query, place, server: () => server };
}
