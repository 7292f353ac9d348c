// The layers of src/, and the linter's rule that holds them. docs/architecture.md says what each is for.
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** A file may import from its own row and from the rows below. */
const LAYERS = [
  ["cli", "index", "library"],
  ["admin"],
  ["tools"],
  ["features"],
  ["http"],
  ["site"],
  ["components"],
  ["sitemap"],
  ["pipeline"],
  ["threads"],
  ["sources"],
  ["config"],
  ["engine/xslt"],
  ["engine/java"],
  ["engine/xpath"],
  ["engine/xml", "engine/text", "engine/dialect"],
  ["base"],
];

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

function layerOf(file) {
  const path = `${relative(SOURCE, file)
    .replaceAll(sep, "/")
    .replace(/\.\w+$/, "")}/`;
  return LAYERS.findIndex((names) => names.some((name) => path.startsWith(`${name}/`)));
}

function create(context) {
  const { filename } = context;
  const own = layerOf(filename);
  const check = (source) => {
    if (typeof source?.value !== "string" || !/^\..*\.js$/.test(source.value)) return;
    if (layerOf(resolve(dirname(filename), source.value)) >= own) return;
    context.report({
      node: source,
      message: `${LAYERS[own].join(", ")} may use only the layers below it in scripts/layers.js.`,
    });
  };
  const checkSource = ({ source }) => check(source);
  return {
    Program: (node) => own < 0 && context.report({ node, message: "This file is in no layer of scripts/layers.js." }),
    ImportDeclaration: checkSource,
    ImportExpression: checkSource,
    ExportAllDeclaration: checkSource,
    ExportNamedDeclaration: checkSource,
    TSImportType: checkSource,
    // The entry of a thread or a process.
    NewExpression: (node) => node.callee.name === "URL" && check(node.arguments[0]),
  };
}

export default { meta: { name: "imago" }, rules: { layers: { create } } };
