import type { QName } from "../names.js";

/** Named after the attributes of xsl:output. */
export interface SerializeOptions {
  /** `xhtml` is XML that an HTML parser reads too. The default is `xml`. */
  readonly method?: "xml" | "html" | "xhtml" | "text";
  readonly encoding?: string;
  /** Where no character reference is read, writes a stand-in for what the encoding lacks, and does not fail. */
  readonly substitutes?: boolean;
  readonly indent?: boolean;
  /** The elements inside which nothing is indented. */
  readonly suppressIndentation?: readonly QName[];
  /** Writes `xmlns:p=""` where an element lacks a prefix that its parent has. Only XML 1.1 allows that. */
  readonly undeclarePrefixes?: boolean;
  readonly doctypePublic?: string;
  readonly doctypeSystem?: string;
  readonly omitXmlDeclaration?: boolean;
  readonly standalone?: boolean;
  /** Of XML or, for the html method, of HTML. */
  readonly version?: string;
  readonly cdataSectionElements?: readonly QName[];
  /** The type that the `meta` element names. */
  readonly mediaType?: string;
  /** For html and xhtml. The default is true. */
  readonly escapeUriAttributes?: boolean;
  /** Follows Serialization 3.1, and Saxon where that leaves a choice. The default is to write as Cocoon does. */
  readonly isStandard?: boolean;
  /** For html and xhtml, with `isStandard`. */
  readonly htmlVersion?: number;
  /** For html and xhtml. The default is true. */
  readonly includeContentType?: boolean;
  /** For xhtml: leaves the text of `script` and `style` unescaped, as an HTML parser needs it. */
  readonly literalScripts?: boolean;
  /** The default is true for UTF-16 and UTF-32, whose names leave the byte order open, and else false. */
  readonly byteOrderMark?: boolean;
  /** NFC, NFD, NFKC, NFKD or, by default, none. */
  readonly normalizationForm?: string;
  /** What is written, unescaped, for a character of text or of an attribute. */
  readonly characterMap?: ReadonlyMap<string, string>;
}
