import { beforeAll, describe, expect, it } from "vitest";
import { lacks } from "../../../support/needs.js";
import { initdb, pgbouncer } from "../../../support/postgres.js";
import { recordStoreContract } from "../contract.js";
import { sharedPostgres } from "./database.js";

describe.skipIf(lacks("PostgreSQL", initdb))("the PostgreSQL record store", () => {
  const { place, query, server } = sharedPostgres();
  recordStoreContract(async () => place().open);

  describe.skipIf(lacks("PgBouncer", pgbouncer))("behind PgBouncer in transaction mode", () => {
    let url: string;
    beforeAll(async () => {
      url = await server().pooledUrl();
    });
    recordStoreContract(async () => place({ url }).open);

    it("does what the URL asks, in whichever session", async () => {
      await query("CREATE SCHEMA chosen");
      const open = (more = "") => place({ schema: "", url: `${url}?currentSchema=chosen${more}` }).open();
      const options = { layout: { record: "/a/b" }, source: "a.xml" };
      await (await open().draft("teas", options)).publish("");
      expect(await query("SELECT name FROM chosen.imago_generations")).toEqual([{ name: "teas" }]);
      const reader = open("&amp;readOnly=true");
      expect(await reader.read("teas", async ({ info }) => info.name)).toBe("teas");
      await expect(reader.drop("teas")).rejects.toThrow("read-only");
      await expect(reader.draft("more", options)).rejects.toThrow("read-only");
      expect(await open().drop("teas")).toBe(true);
    });
  });
});
