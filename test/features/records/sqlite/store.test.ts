import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Worker } from "node:worker_threads";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { openRecords } from "../../../../dist/features/records/open.js";
import { lacks } from "../../../support/needs.js";
import { temporaryFolder } from "../../../support/site.js";
import { recordStoreContract } from "../contract.js";
import { batch, fill, layout, matching, row } from "../contract-support.js";

const OPEN = new URL("../../../../dist/features/records/open.js", import.meta.url).href;
const CATALOG_FILES = ["catalog.db", "catalog.db-shm", "catalog.db-wal"];
const NOBODY = 65_534;

function place() {
  const site = temporaryFolder();
  const stateFolder = join(site, "state");
  const folder = join(stateFolder, "records");
  const store = openRecords({ stateFolder });
  onTestFinished(() => store.close());
  return { site, stateFolder, folder, store, files: () => readdirSync(folder).sort() };
}

function filesOf(...collections: { generation: string }[]) {
  const own = collections.flatMap(({ generation }) => ["db", "db-shm", "db-wal"].map((end) => `${generation}.${end}`));
  return [...own, ...CATALOG_FILES].sort();
}

function execute(file: string, script: string) {
  new Sqlite(file).exec(script).close();
}

/** Runs code that has `store`, `layout`, `batch` and `say` in another process, which lives until it is killed. */
function elsewhere(stateFolder: string, code: string) {
  const program = `
    const { openRecords } = await import(${JSON.stringify(OPEN)});
    const store = openRecords(${JSON.stringify({ stateFolder })});
    const layout = ${JSON.stringify(layout)};
    const batch = ${JSON.stringify(batch([row(1, { a: ["word"] })], "b"))};
    const say = (value) => console.log(JSON.stringify(value));
    process.stdin.resume();
    ${code}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", program], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const kill = async () => {
    child.kill("SIGKILL");
    return (await ended)[1];
  };
  onTestFinished(kill);
  return { kill, said: async () => JSON.parse((await lines.next()).value) };
}

describe("the SQLite record store", () => {
  recordStoreContract(async () => {
    const stateFolder = temporaryFolder();
    return () => openRecords({ stateFolder });
  });
});

describe("the files of the record store", () => {
  it("are not made until a draft is", async () => {
    const { store, stateFolder } = place();
    await Promise.all([store.list(), store.info("c"), store.drop("c"), store.sweep()]);
    expect(existsSync(stateFolder)).toBe(false);
  });

  it("are deleted with what is replaced, discarded, expired, abandoned or dropped", async () => {
    const { store, files } = place();
    await fill(store, "c", [{}]);
    const current = await fill(store, "c", [{}]);
    expect(files()).toEqual(filesOf(current));
    await (await store.draft("c", { layout })).discard();
    expect(files()).toEqual(filesOf(current));
    await fill(store, "expired", [{}], { expires: 1 });
    await (await store.draft("abandoned", { layout })).close();
    await store.sweep();
    expect(files()).toEqual(filesOf(current));
    await store.drop("c");
    expect(files()).toEqual(CATALOG_FILES);
  });

  it("are swept if no collection has them, while other files stay", async () => {
    const { store, folder, files } = place();
    const kept = await fill(store, "c", [{}]);
    for (const name of [`${"0".repeat(32)}.db`, "notes.db"]) writeFileSync(join(folder, name), "");
    await store.sweep();
    expect(files()).toEqual([...filesOf(kept), "notes.db"]);
  });

  it.skipIf(lacks("/proc", existsSync("/proc/self/fd")))("are soon let go by an idle reader", async () => {
    const { store, stateFolder } = place();
    const { generation } = await fill(store, "c", [{}]);
    const isOpen = () =>
      readdirSync("/proc/self/fd")
        .map((name) => `/proc/self/fd/${name}`)
        .some((link) => existsSync(link) && readlinkSync(link).includes(generation));
    await store.info("c");
    expect(isOpen()).toBe(true);
    await elsewhere(stateFolder, `say(await store.drop("c"))`).said();
    await expect.poll(isOpen, { timeout: 60_000 }).toBe(false);
  });

  it("may be deleted and made anew under a running store", async () => {
    const { store, stateFolder } = place();
    await fill(store, "old", [{}]);
    await store.list();
    rmSync(stateFolder, { recursive: true });
    await elsewhere(stateFolder, `say(await (await store.draft("new", { layout })).publish(""))`).said();
    expect(await store.list()).toMatchObject([{ name: "new" }]);
    rmSync(stateFolder, { recursive: true });
    expect(await store.list()).toEqual([]);
  });

  it("are named with their collection when damaged, which can be imported again", async () => {
    const { store, folder } = place();
    const { generation } = await fill(store, "c", [{}]);
    writeFileSync(join(folder, `${generation}.db`), "no database ".repeat(1000));
    await expect(store.list()).rejects.toMatchObject({
      code: "IMAGO_STORE",
      message: expect.stringMatching(/the collection "c" in .*\.db cannot be used.*damaged/),
    });
    const again = await fill(store, "c", [{}]);
    expect(await store.list()).toEqual([again]);
  });
});

describe("the record store among processes", () => {
  it("frees a killed process's draft at once, with its batches", async () => {
    const { store, stateFolder } = place();
    const code = `await (await store.draft("c", { layout, source: "s" })).append(batch); say("stored");`;
    const importer = elsewhere(stateFolder, code);
    await importer.said();
    await expect(store.draft("c", { layout, source: "s" })).rejects.toThrow("is being imported");
    await importer.kill();
    const draft = await store.draft("c", { layout, source: "s" });
    expect(draft.resumed).toEqual({ length: 1, bookmark: "b" });
    await draft.publish("");
    expect(await matching(store, "c", "word")).toEqual([1]);
  });

  it("waits for another's edit without blocking, and goes on when that is killed", async () => {
    const { store, stateFolder } = place();
    await fill(store, "c", [{}]);
    const editor = elsewhere(
      stateFolder,
      `await store.edit("c", async (edit) => {
        await edit.replace(1, "<lost/>", {});
        await new Promise(() => say("editing"));
      });`,
    );
    await editor.said();
    const waiting = store.edit("c", (edit) => edit.byId("r1"));
    expect(await Promise.race([waiting, new Promise((resolve) => setTimeout(resolve, 50, "waits"))])).toBe("waits");
    await editor.kill();
    expect(await waiting).toMatchObject({ xml: row(1).xml });
  });

  it("gives a waiting edit the collection that was imported meanwhile, or ends it on closing", async () => {
    const { store, stateFolder } = place();
    const hold = () => elsewhere(stateFolder, `await store.edit("c", () => new Promise(() => say("editing")));`).said();
    await fill(store, "c", [{}]);
    await hold();
    const waiting = store.edit("c", async (edit) => edit.info);
    expect(await fill(store, "c", [{}, {}])).toEqual(await waiting);
    await hold();
    const ended = store.edit("c", async () => {}).catch((error) => error.code);
    await store.close();
    expect(await ended).toBe("IMAGO_BUSY");
  });

  it("always has a whole collection, and leaves no file behind, wherever importers are killed", async () => {
    const { store, stateFolder, files } = place();
    await fill(store, "c", [{ a: ["word"] }]);
    const importForEver = `
      for (;;) {
        const draft = await store.draft("c", { layout });
        await draft.append(batch);
        say(await draft.publish(""));
      }`;
    for (let round = 0; round < 6; round++) {
      const importer = elsewhere(stateFolder, importForEver);
      await importer.said();
      for (let read = 0; read < round * 300; read++) expect(await matching(store, "c", "word")).toEqual([1]);
      expect(await importer.kill()).toBe("SIGKILL");
      await store.sweep();
      const collections = await store.list();
      expect(collections).toMatchObject([{ length: 1 }]);
      expect(files()).toEqual(filesOf(...collections));
    }
  });

  it("lets several make the store at once", async () => {
    const { store, stateFolder } = place();
    const names = ["a", "b", "c"];
    const code = (name: string) => `say(await (await store.draft("${name}", { layout })).publish(""))`;
    await Promise.all(names.map((name) => elsewhere(stateFolder, code(name)).said()));
    expect((await store.list()).map(({ name }) => name)).toEqual(names);
  });

  it("frees the lock of a thread that is terminated", async () => {
    const { store, stateFolder } = place();
    await fill(store, "c", [{}]);
    const code = `
      const { parentPort, workerData } = require("node:worker_threads");
      parentPort.on("message", () => {});
      import(${JSON.stringify(OPEN)}).then(({ recordsOf }) =>
        recordsOf(workerData).edit("c", () => new Promise(() => parentPort.postMessage("editing"))));`;
    const thread = new Worker(code, { eval: true, workerData: { stateFolder } });
    await once(thread, "message");
    await thread.terminate();
    expect(await store.edit("c", async (edit) => edit.info.length)).toBe(1);
  });
});

describe("the record store on a read-only site", () => {
  /** What listing, searching, sweeping, editing and importing each come to. */
  function tryAll(site: string, stateFolder: string) {
    const paths = [site, ...readdirSync(site, { recursive: true, encoding: "utf8" }).map((name) => join(site, name))];
    for (const path of paths) chmodSync(path, 0o555);
    onTestFinished(() => paths.forEach((path) => chmodSync(path, 0o755)));
    const warmUp = JSON.stringify({ stateFolder: temporaryFolder() });
    // Root may write anywhere, so it becomes nobody, once the engine is loaded.
    const code = `
      await (await openRecords(${warmUp}).draft("c", { layout })).discard();
      if (process.getuid() === 0) process.setuid(${NOBODY});
      const attempts = await Promise.allSettled([
        store.list().then((all) => all.length),
        store.read("c", (view) => view.matching([{ words: ["edited"], isPrefix: false }])),
        store.sweep().then(() => "swept"),
        store.edit("c", (edit) => edit.replace(1, "<r/>", {})),
        store.draft("d", { layout }),
      ]);
      say(attempts.map(({ value, reason }) => value ?? reason.code + " " + reason.message));`;
    return elsewhere(stateFolder, code).said();
  }
  const missing = expect.stringMatching(/^IMAGO_NOT_FOUND/);
  const refused = expect.stringMatching(/^IMAGO_STORE .*--state/);

  it("lists nothing if there are no records", async () => {
    const { site, stateFolder } = place();
    expect(await tryAll(site, stateFolder)).toEqual([0, missing, "swept", missing, refused]);
  });

  it("reads the records that are there", async () => {
    const { site, stateFolder, store } = place();
    await fill(store, "c", [{}]);
    await store.edit("c", (edit) => edit.replace(1, "<r/>", { a: ["edited"] }));
    await store.close();
    expect(await tryAll(site, stateFolder)).toEqual([1, [1], "swept", refused, refused]);
  });

  it("says which files a copy lacks", async () => {
    const { site, stateFolder, folder, store, files } = place();
    await fill(store, "c", [{}]);
    await store.close();
    for (const name of files().filter((name) => !name.endsWith(".db"))) rmSync(join(folder, name));
    const [listed] = await tryAll(site, stateFolder);
    expect(listed).toMatch(/^IMAGO_STORE .*-wal and -shm files/);
  });
});

describe("the format of the record store", () => {
  const generation = "1".repeat(32);

  function storeOfFormat1() {
    const made = place();
    mkdirSync(made.folder, { recursive: true });
    for (const [name, script] of [
      ["catalog", "catalog"],
      [generation, "collection"],
    ]) {
      execute(
        join(made.folder, `${name}.db`),
        readFileSync(new URL(`../format-1/${script}.sql`, import.meta.url), "utf8"),
      );
    }
    return made;
  }

  it("is read and edited in version 1", async () => {
    const { store } = storeOfFormat1();
    expect(await store.list()).toEqual([
      { name: "people", layout, generation, length: 2, sequence: 1, modified: 1000, fields: ["name", "late"] },
    ]);
    await store.read("people", async (view) => {
      expect(await view.byId("b")).toEqual({ position: 2, id: "b", parent: 1, lead: "", xml: '<p id="b"/>' });
      expect([await view.tail(), (await view.ancestor(1))?.name]).toEqual(["</list>", "list"]);
      expect(await view.changesAfter(0, 5)).toEqual([{ sequence: 1, position: 2, id: "b" }]);
    });
    expect(await matching(store, "people", "name:zoe")).toEqual([1]);
    expect(await matching(store, "people", "late:den haag", "haag")).toEqual([2]);
    await store.edit("people", (edit) => edit.replace(2, "<p/>", { name: ["Zoë"] }));
    expect([await matching(store, "people", "zoe"), await matching(store, "people", "haag")]).toEqual([[1, 2], []]);
  });

  it("has the tables of version 1 for as long as it says so", async () => {
    const [pinned, fresh] = [storeOfFormat1(), place()];
    const made = await fill(fresh.store, "c", []);
    const schemaOf = (folder: string, name: string) => {
      const database = new Sqlite(join(folder, `${name}.db`), { readonly: true });
      onTestFinished(() => void database.close());
      const sql = "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name";
      const statements = database.prepare(sql).pluck().all() as string[];
      return [database.pragma("user_version"), statements.map((each) => each.replace(/\s/g, ""))];
    };
    expect(schemaOf(fresh.folder, "catalog")).toEqual(schemaOf(pinned.folder, "catalog"));
    expect(schemaOf(fresh.folder, made.generation)).toEqual(schemaOf(pinned.folder, generation));
  });

  it.each(["catalog", generation])("is refused if %s.db has a later version", async (name) => {
    const { store, folder } = storeOfFormat1();
    execute(join(folder, `${name}.db`), "PRAGMA user_version = 2");
    const refusal = { code: "IMAGO_STORE", message: expect.stringMatching(/has format 2.*Upgrade Imago/) };
    await expect(store.list()).rejects.toMatchObject(refusal);
    await expect(store.edit("people", async () => {})).rejects.toMatchObject(refusal);
  });

  it("keeps a store of a later version from being written", async () => {
    const { store, folder } = storeOfFormat1();
    execute(join(folder, "catalog.db"), "PRAGMA user_version = 2; DELETE FROM generations");
    await expect(store.draft("c", { layout })).rejects.toThrow("has format 2");
    await expect(store.sweep()).rejects.toThrow("has format 2");
    expect(existsSync(join(folder, `${generation}.db`))).toBe(true);
  });
});
