import { ImagoError, isUnavailable, messageOf, type Location } from "../../../base/errors.js";
import { resolveUri } from "../../../base/uri.js";
import { XmlNode } from "../../../engine/xml/node.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import { ELEMENT, TEXT, type Tree } from "../../../engine/xml/tree.js";
import { type Host, type Run } from "../../../engine/xslt/engine.js";
import { type DomNode, type Platform, type SaxonError, type Sef, saxonJs } from "./library.js";
import { markupOf } from "./markup.js";
import { writeResult } from "./result.js";
import { TEXT_SCHEME } from "./support.js";

export interface Program {
  readonly sef: Sef;
  /** Of the principal module. */
  readonly uri: string;
  readonly locate: (line: number) => Location;
}

const OUTPUT_BASE = "output:/";

export function transform(program: Program, source: Tree, out: Receiver, { parameters, host }: Run): void {
  const saxon = saxonJs();
  const reads = new Reads(host);
  let result: DomNode | null | undefined;
  // A nested transformation, for a cocoon: document, lends the platform its own functions in turn.
  const platform = saxon.getPlatform();
  const outer: Platform = { readFile: platform.readFile, resolveUri: platform.resolveUri };
  platform.readFile = (uri) => reads.file(uri);
  platform.resolveUri = (reference, base) => resolveUri(reference, base || program.uri);
  saxon.setLogLevel(0);
  try {
    const typed = [...parameters].map(([name, value]) => [name, saxon.XS.untypedAtomic.fromString(value)]);
    const { principalResult } = saxon.transform(
      {
        stylesheetInternal: program.sef,
        ...sourceOption(source),
        sourceBaseURI: source.facts.uri ?? program.uri,
        baseOutputURI: OUTPUT_BASE,
        stylesheetParams: Object.fromEntries(typed),
        destination: "document",
        collectionFinder: (uri) => reads.collection(uri),
        deliverMessage: (message) => host.message(message.textContent),
        deliverResultDocument: (uri) => ({
          destination: "document",
          save(_uri, document) {
            const href = String(uri).replace(OUTPUT_BASE, "");
            if (href === "") result = document;
            else host.resultDocument(href, (to) => writeResult(document, to));
          },
        }),
      },
      "sync",
    );
    result ??= principalResult;
  } catch (thrown) {
    throw reads.failure ?? runError(thrown as SaxonError, program);
  } finally {
    Object.assign(platform, outer);
  }
  if (reads.failure) throw reads.failure;
  if (result) writeResult(result, out);
}

/** Answers SaxonJS's reads from the host. */
class Reads {
  /** An error that ends the run, even if doc-available() or xsl:try swallowed it. */
  failure: ImagoError | undefined;
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  file(uri: string): string {
    if (!uri.startsWith(TEXT_SCHEME)) return this.#attempt("FODC0002", () => markupOf(this.#host.document(uri)));
    const [encoding, ...target] = uri.slice(TEXT_SCHEME.length).split(":");
    return this.#attempt("FOUT1170", () => this.#host.text(target.join(":"), decodeURIComponent(encoding)));
  }

  collection(uri: string): string[] {
    return this.#attempt("FODC0002", () => this.#host.collection(uri));
  }

  #attempt<T>(code: string, read: () => T): T {
    try {
      if (this.failure) throw this.failure;
      return read();
    } catch (thrown) {
      if (!isUnavailable(thrown)) this.failure = ImagoError.from(thrown);
      const { XError } = saxonJs();
      throw new XError(describe(thrown), code);
    }
  }
}

function describe(thrown: unknown): string {
  const place = thrown instanceof ImagoError ? thrown.location : undefined;
  return place?.line ? `${place.uri}:${place.line}: ${messageOf(thrown)}` : messageOf(thrown);
}

/** An earlier stage may have left text, or several elements, at the top. */
function sourceOption(source: Tree): { sourceText: string } | { sourceNode: DomNode } {
  const markup = markupOf(source);
  const top = new XmlNode(source).children().filter((node) => node.kind === ELEMENT || node.kind === TEXT);
  if (top.length === 1 && top[0].kind === ELEMENT) return { sourceText: markup };
  return { sourceNode: saxonJs().XPath.evaluate("parse-xml-fragment($markup)", null, { params: { markup } }) };
}

function runError(error: SaxonError, program: Program): ImagoError {
  const code = String(error.code ?? "").replace(/^Q\{[^}]*\}/, "");
  const message = `${code} ${messageOf(error)}`.trim();
  return new ImagoError("IMAGO_XSLT_RUN", message, program.locate(Number(error.xsltLineNr)));
}
