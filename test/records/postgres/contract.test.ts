import { describe } from "vitest";
import { lacks } from "../../support/needs.js";
import { initdb } from "../../support/postgres.js";
import { recordStoreContract } from "../contract.js";
import { sharedPostgres } from "./database.js";

describe.skipIf(lacks("PostgreSQL", initdb))("the PostgreSQL record store", () => {
  const { place } = sharedPostgres();
  recordStoreContract(async () => place().open);
});
