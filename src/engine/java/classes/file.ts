// Names and facts only: nothing here reads, lists or changes a file.
import { posix } from "node:path";
import { defineClass, type JavaEnvironment, JavaObject } from "../definition.js";
import { stringHash } from "../objects.js";
import { fileAddress, pathOfFileUri, uriObject } from "./net.js";

const FILE = "java.io.File";

const tidy = (path: string) => path.replace(/\/+/g, "/").replace(/(?<=.)\/$/, "");
const child = (parent: string, name: string) => tidy(`${parent}/${name}`);
const fileOf = (path: string | null) => (path === null ? null : new JavaObject(FILE, path));
const factsOf = (path: string, environment: JavaEnvironment) => (path === "" ? undefined : environment.file(path));
const exists = (path: string, environment: JavaEnvironment) => factsOf(path, environment) !== undefined;

function parentOf(path: string): string | null {
  const slash = path.lastIndexOf("/");
  return slash < 0 || path === "/" ? null : path.slice(0, slash || 1);
}

function absolute(path: string, { folder = "/" }: JavaEnvironment): string {
  return path.startsWith("/") ? path : child(folder, path);
}

const canonical = (path: string, environment: JavaEnvironment) => posix.resolve(absolute(path, environment));

function addressOf(path: string, environment: JavaEnvironment) {
  const isFolder = path !== "/" && factsOf(path, environment)?.isFolder;
  return fileAddress(absolute(path, environment) + (isFolder ? "/" : ""));
}

const file = defineClass<string>({
  name: FILE,
  fields: { "String separator": "/", "char separatorChar": "/", "String pathSeparator": ":" },
  constructors: {
    "(String)": tidy,
    "(String, String)": child,
    [`(${FILE}, String)`]: (parent, name) => child(parent.state, name),
    "(java.net.URI)": (uri) => tidy(pathOfFileUri(uri.state)),
  },
  methods: {
    "String toString()": (path) => path,
    "String getPath()": (path) => path,
    "String getName()": (path) => posix.basename(path),
    "String getParent()": parentOf,
    [`${FILE} getParentFile()`]: (path) => fileOf(parentOf(path)),
    "boolean isAbsolute()": (path) => path.startsWith("/"),
    "boolean isHidden()": (path) => posix.basename(path).startsWith("."),
    "String getAbsolutePath()": absolute,
    "String getCanonicalPath()": canonical,
    [`${FILE} getAbsoluteFile()`]: (path, environment) => fileOf(absolute(path, environment)),
    [`${FILE} getCanonicalFile()`]: (path, environment) => fileOf(canonical(path, environment)),
    "java.net.URI toURI()": (path, environment) => uriObject(addressOf(path, environment)),
    "java.net.URL toURL()": (path, environment) => new JavaObject("java.net.URL", addressOf(path, environment)),
    "boolean exists()": exists,
    "boolean canRead()": exists,
    "boolean isFile()": (path, environment) => factsOf(path, environment)?.isFolder === false,
    "boolean isDirectory()": (path, environment) => factsOf(path, environment)?.isFolder === true,
    "long length()": (path, environment) => factsOf(path, environment)?.size ?? 0,
    "long lastModified()": (path, environment) => Math.floor(factsOf(path, environment)?.modified ?? 0),
    "int hashCode()": (path) => stringHash(path) ^ 1234321,
    "boolean equals(Object)": (path, other) => other?.className === FILE && other.state === path,
  },
});

export const fileClasses = [file];
