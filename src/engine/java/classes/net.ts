// Addresses as text. Nothing here opens a connection.
import { posix } from "node:path";
import { decodeFrom, encodeIn } from "../charsets.js";
import { defineClass, JavaObject, raise } from "../definition.js";
import { stringHash } from "../objects.js";

const escaped = (text: string, charset = "UTF-8") =>
  encodeIn(text, charset).toString("hex").toUpperCase().replace(/../g, "%$&");

function unescaped(text: string, charset = "UTF-8"): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    decodeFrom([...Buffer.from(run.replaceAll("%", ""), "hex")], charset),
  );
}

function encode(text: string, charset: string): string {
  // A bad name is refused whatever the text.
  encodeIn("", charset);
  return text.replace(/[^\w.* -]+/g, (run) => escaped(run, charset)).replaceAll(" ", "+");
}

function decode(text: string, charset: string): string {
  if (/%(?![\da-f]{2})/i.test(text)) raise("IllegalArgumentException", "URLDecoder: Incomplete or illegal escape (%)");
  return unescaped(text.replaceAll("+", " "), charset);
}

const encoder = defineClass({
  name: "java.net.URLEncoder",
  statics: { "String encode(String)": (text) => encode(text, "UTF-8"), "String encode(String, String)": encode },
});

const decoder = defineClass({
  name: "java.net.URLDecoder",
  statics: { "String decode(String)": (text) => decode(text, "UTF-8"), "String decode(String, String)": decode },
});

/** As written: unlike JavaScript's URL, Java's classes normalize nothing. */
interface Address {
  readonly scheme?: string;
  readonly authority?: string;
  readonly path: string;
  readonly query?: string;
  readonly fragment?: string;
}

/** RFC 3986, appendix B. */
function split(text: string): Address {
  const [, scheme, authority, path = "", query, fragment] =
    /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(text) ?? [];
  return { scheme, authority, path, query, fragment };
}

const after = (mark: string, part: string | undefined) => (part === undefined ? "" : mark + part);
const specificPart = ({ authority, path, query }: Address) => after("//", authority) + path + after("?", query);
const joined = (address: Address) =>
  (address.scheme ? `${address.scheme}:` : "") + specificPart(address) + after("#", address.fragment);
const isOpaque = ({ scheme, authority, path }: Address) => !!scheme && authority === undefined && !path.startsWith("/");

function normalized(path: string): string {
  return path && posix.normalize(path.replace(/(^|\/)\.\.?$/, "$&/")).replace(/^\.\/$/, "");
}

function resolved(base: Address, given: Address): Address {
  if (given.scheme || isOpaque(base)) return given;
  if (given.authority !== undefined) return { ...given, scheme: base.scheme };
  if (given.path === "" && given.query === undefined && given.fragment !== undefined) {
    return { ...base, fragment: given.fragment };
  }
  const folder = base.path.replace(/[^/]*$/, "") || (base.authority === undefined ? "" : "/");
  const path = given.path.startsWith("/") ? given.path : normalized(folder + given.path);
  return { ...given, scheme: base.scheme, authority: base.authority, path };
}

const serverOf = ({ authority = "" }: Address) => /^(?:(.*)@)?(.*?)(?::(\d*))?$/s.exec(authority) ?? [];

const URL_CLASS = "java.net.URL";
const URI_CLASS = "java.net.URI";
const PORTS: Readonly<Record<string, number>> = { http: 80, https: 443, ftp: 21, file: -1, jar: -1, mailto: -1 };

function asUrl(address: Address): Address {
  const scheme = address.scheme?.toLowerCase();
  if (scheme && Object.hasOwn(PORTS, scheme)) return { ...address, scheme, authority: address.authority || undefined };
  return raise(
    "java.net.MalformedURLException",
    scheme ? `unknown protocol: ${scheme}` : `no protocol: ${joined(address)}`,
  );
}

function parseUri(text: string, exception = "java.net.URISyntaxException"): Address {
  const at = text.search(/[\p{Z}\p{Cc}"<>\\^`{|}]|%(?![\da-fA-F]{2})/u);
  return at < 0 ? split(text) : raise(exception, `Illegal character at index ${at}: ${text}`);
}

/** Java leaves letters beyond ASCII as they are. */
const quoted = (text: string) => text.replace(/[\p{Z}\p{Cc}"<>\\^`{|}]|%(?![\da-fA-F]{2})/gu, (each) => escaped(each));

export function uriObject(address: Address): JavaObject {
  return new JavaObject(URI_CLASS, address);
}

export function fileAddress(path: string): Address {
  return { scheme: "file", path: quoted(path.replace(/[%?#]/g, (each) => escaped(each))) };
}

const common = (className: string) => ({
  "String toString()": joined,
  "String getUserInfo()": (address: Address) => serverOf(address)[1],
  "String getAuthority()": ({ authority }: Address) => authority || null,
  "int getPort()": (address: Address) => Number(serverOf(address)[3] || -1),
  "int hashCode()": (address: Address) => stringHash(joined(address)),
  "boolean equals(Object)": (address: Address, other: JavaObject<Address> | null) =>
    other?.className === className && joined(address) === joined(other.state),
});

const url = defineClass<Address>({
  name: URL_CLASS,
  constructors: {
    "(String)": (text) => asUrl(split(text.trim())),
    [`(${URL_CLASS}, String)`]: (base, text) => asUrl(resolved(base.state, split(text.trim()))),
    "(String, String, String)": (scheme, host, file) => asUrl({ ...split(file), scheme, authority: host }),
    "(String, String, int, String)": (scheme, host, port, file) =>
      asUrl({ ...split(file), scheme, authority: port < 0 ? host : `${host}:${port}` }),
  },
  methods: {
    ...common(URL_CLASS),
    "String toExternalForm()": joined,
    "String getProtocol()": ({ scheme }) => scheme,
    "String getHost()": (address) => serverOf(address)[2],
    "int getDefaultPort()": ({ scheme = "" }) => PORTS[scheme],
    "String getPath()": ({ path }) => path,
    "String getFile()": ({ path, query }) => path + after("?", query),
    "String getQuery()": ({ query }) => query,
    "String getRef()": ({ fragment }) => fragment,
    [`${URI_CLASS} toURI()`]: (address) => uriObject(parseUri(joined(address))),
  },
});

const PARTS: Record<string, (address: Address) => string | undefined> = {
  Path: (address) => (isOpaque(address) ? undefined : address.path),
  Query: (address) => (isOpaque(address) ? undefined : address.query),
  Fragment: ({ fragment }) => fragment,
  SchemeSpecificPart: specificPart,
};

const created = (text: string) => parseUri(text, "IllegalArgumentException");

const uri = defineClass<Address>({
  name: URI_CLASS,
  constructors: { "(String)": (text) => parseUri(text) },
  statics: { [`${URI_CLASS} create(String)`]: (text) => uriObject(created(text)) },
  methods: {
    ...common(URI_CLASS),
    ...Object.fromEntries(
      Object.entries(PARTS).flatMap(([name, partOf]) => [
        [`String getRaw${name}()`, partOf],
        [`String get${name}()`, (address: Address) => partOf(address)?.replace(/.+/s, (part) => unescaped(part))],
      ]),
    ),
    "String getScheme()": ({ scheme }) => scheme,
    "String getHost()": (address) => serverOf(address)[2] || null,
    "boolean isAbsolute()": ({ scheme }) => scheme !== undefined,
    "boolean isOpaque()": isOpaque,
    "String toASCIIString()": (address) =>
      joined(address)
        .normalize()
        .replace(/[^ -~]+/g, (run) => escaped(run)),
    [`${URI_CLASS} normalize()`]: (address) => uriObject({ ...address, path: normalized(address.path) }),
    [`${URI_CLASS} resolve(String)`]: (base, text) => uriObject(resolved(base, created(text))),
    [`${URI_CLASS} resolve(${URI_CLASS})`]: (base, other) => uriObject(resolved(base, other.state)),
    [`${URL_CLASS} toURL()`]: (address) => new JavaObject(URL_CLASS, asUrl(address)),
  },
});

export function pathOfFileUri({ scheme, path }: Address): string {
  return scheme === "file" ? unescaped(path) : raise("IllegalArgumentException", 'URI scheme is not "file"');
}

export const netClasses = [encoder, decoder, url, uri];
