// The world of one case: the suite's files, under the URIs that the case's environment gives them.
import { readFileSync, statSync } from "node:fs";
import iconv from "iconv-lite";
import { ImagoError } from "../../../dist/base/errors.js";
import { resolveUri } from "../../../dist/base/uri.js";
import { parseXml } from "../../../dist/engine/xml/parse.js";
import { toTree } from "../../../dist/engine/xml/xml.js";
import { settingsOf, uriIn } from "./catalog.js";

function isFile(uri) {
  try {
    return statSync(new URL(uri)).isFile();
  } catch {
    // So a URI of another scheme is missing: the driver never uses the network.
    return false;
  }
}

function readBytes(uri) {
  if (!isFile(uri)) throw new ImagoError("IMAGO_NOT_FOUND", `${uri} does not exist.`);
  return readFileSync(new URL(uri));
}

function loadEntity({ systemId, baseUri, role }) {
  const uri = resolveUri(systemId, baseUri);
  return role === "dtd" && !isFile(uri) ? undefined : { uri, bytes: readBytes(uri) };
}

export function openFile(uri) {
  return parseXml(readBytes(uri), { uri, loadEntity });
}

/** As much of a Source as `loadModules` uses. */
export function openModule(reference, base) {
  const uri = resolveUri(reference, base ?? "");
  return {
    uri,
    treeNow: (options) => parseXml(readBytes(uri), { ...options, uri, loadEntity }),
    tree: async (options) => parseXml(readBytes(uri), { ...options, uri, loadEntity }),
  };
}

/** The Host of one case. It keeps what the stylesheet hands to it. */
export class CaseHost {
  messages = [];
  /** A tree and its output definition, by absolute URI. */
  resultDocuments = new Map();
  #case;
  #trees = new Map();

  constructor(testCase) {
    this.#case = testCase;
    // The catalog gives the default collection an empty URI, which resolves to that of the set.
    this.grants = { defaultCollection: testCase.uri, loadEntity };
  }

  /** The tree of a `source` element. */
  source(element) {
    const file = uriIn(element, "file");
    if (file !== undefined) return this.#parseFile(file);
    const content = element.elements("content")[0].stringValue.replace(/^\s+(?=<\?xml\s)/, "");
    return parseXml(content, { uri: uriIn(element, "uri") ?? this.#case.uri, loadEntity });
  }

  document(uri) {
    const declared = this.#declared("source", uri);
    return declared ? this.source(declared) : this.#parseFile(uri);
  }

  text(uri, encoding) {
    const declared = this.#declared("resource", uri);
    const chosen = declared?.attribute("encoding") ?? encoding ?? "utf-8";
    if (!iconv.encodingExists(chosen)) throw new ImagoError("IMAGO_ENCODING", `"${chosen}" is not a known encoding.`);
    return iconv.decode(readBytes(declared ? uriIn(declared, "file") : uri), chosen);
  }

  collection(uri) {
    const declared = this.#declared("collection", uri);
    if (!declared) throw new ImagoError("IMAGO_NOT_FOUND", `there is no collection ${uri}.`);
    return declared.elements("source").map((each) => uriIn(each, "file"));
  }

  message(text) {
    this.messages.push(text);
  }

  resultDocument(href, result, output) {
    this.resultDocuments.set(href, { tree: toTree(result, href), output });
  }

  clockRead() {}

  #declared(kind, uri) {
    return settingsOf(this.#case, kind).find((each) => uriIn(each, "uri") === uri);
  }

  #parseFile(uri) {
    if (!this.#trees.has(uri)) this.#trees.set(uri, openFile(uri));
    return this.#trees.get(uri);
  }
}
