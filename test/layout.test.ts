import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, it } from "vitest";

// The linter holds the layers, and refuses cycles among files. It does not see those among the folders of one layer.

const SOURCE = join(import.meta.dirname, "../src");

/** For each folder, the folders beside it that something in it imports from. */
function importsAmongFolders() {
  const graph = new Map<string, Set<string>>();
  for (const file of readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".ts"),
  )) {
    for (const [, target] of readFileSync(join(SOURCE, file), "utf8").matchAll(/(?:from |import\(?\s*)"(\.[^"]*)"/g)) {
      const paths = [dirname(file), dirname(join(dirname(file), target))].map((path) => path.split(sep));
      const fork = paths[0].findIndex((name, depth) => name !== paths[1][depth]);
      if (fork < 0 || paths.some((path) => (path[fork] ?? ".") === ".")) continue;
      const [from, to] = paths.map((path) => path.slice(0, fork + 1).join("/"));
      graph.set(from, (graph.get(from) ?? new Set()).add(to));
    }
  }
  return graph;
}

it("has no cycle among the folders of src/, at any depth", () => {
  const graph = importsAmongFolders();
  const reachesItself = (folder: string) => {
    const reached = new Set(graph.get(folder));
    for (const each of reached) for (const next of graph.get(each) ?? []) reached.add(next);
    return reached.has(folder);
  };
  expect(graph.get("engine")).toEqual(new Set(["base"]));
  expect([...graph.keys()].filter(reachesItself)).toEqual([]);
});
