import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { SqliteQueue } from "../../../../src/features/publish/queue/sqlite-queue.js";
import { temporaryFolder } from "../../../support/site.js";
import { publication, queueContract } from "./contract.js";

describe("the SQLite queue", () => {
  queueContract((options) => {
    let now = 0;
    return { queue: new SqliteQueue(":memory:", options, () => now), pass: (milliseconds) => (now += milliseconds) };
  });
});

describe("the queue's file", () => {
  function queueFile() {
    const file = join(temporaryFolder(), "queue.sqlite");
    const queue = new SqliteQueue(file, { leaseMs: 1000 });
    const other = new Sqlite(file);
    onTestFinished(() => other.close() && queue.close());
    return { file, queue, other };
  }

  it("is in WAL mode and has format 1", async () => {
    const { queue, other } = queueFile();
    await queue.submit(publication("a"));
    expect(["user_version", "journal_mode"].map((name) => other.pragma(name, { simple: true }))).toEqual([1, "wal"]);
  });

  it("is refused if it has a later format", async () => {
    const { queue, other } = queueFile();
    other.pragma("user_version = 2");
    await expect(queue.list()).rejects.toMatchObject({
      code: "IMAGO_STORE",
      message: expect.stringContaining("has format 2"),
    });
  });

  it("is refused if it is no database", async () => {
    const { file, queue } = queueFile();
    writeFileSync(file, "This is text, and no database.");
    await expect(queue.submit(publication("a"))).rejects.toMatchObject({ code: "IMAGO_STORE" });
  });

  it("leaves the thread free, and can be read, while another holds its lock", async () => {
    const { queue, other } = queueFile();
    await queue.submit(publication("a"));
    other.exec("BEGIN IMMEDIATE");
    const submitted = queue.submit(publication("b"));
    await sleep(20);
    expect(await queue.list()).toHaveLength(1);
    other.exec("COMMIT");
    expect(await submitted).toMatchObject({ position: 2 });
  });
});
