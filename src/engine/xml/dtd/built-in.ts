import { XHTML_NAMESPACE } from "../names.js";
import { type CharacterSet, isoCharacter, xhtmlCharacter } from "./characters.js";
import type { ExternalId } from "./external.js";

/** What a well-known DTD or entity set does to a document that is not validated. */
export interface BuiltInDtd {
  readonly publicId: RegExp;
  readonly systemId?: RegExp;
  readonly characters?: CharacterSet;
  /** Default values, by element names (with spaces between) and attribute name. */
  readonly defaults?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** Whether `id` has the type ID on every element. */
  readonly hasIds?: boolean;
}

const CELLS = { "th td": { rowspan: "1", colspan: "1" } };
const PRESERVE = { "xml:space": "preserve" };

const XHTML_STRICT = {
  ...CELLS,
  html: { xmlns: XHTML_NAMESPACE },
  "pre script style": PRESERVE,
  "a area": { shape: "rect" },
  "col colgroup": { span: "1" },
  param: { valuetype: "data" },
  form: { method: "get", enctype: "application/x-www-form-urlencoded" },
  input: { type: "text" },
  button: { type: "submit" },
};

const XHTML = { characters: xhtmlCharacter, hasIds: true };

const BUILT_IN: readonly BuiltInDtd[] = [
  {
    ...XHTML,
    publicId: /^-\/\/W3C\/\/DTD XHTML 1\.0 Strict\/\//,
    systemId: /\/\/www\.w3\.org\/.*\/xhtml1-strict\.dtd$/,
    defaults: XHTML_STRICT,
  },
  {
    ...XHTML,
    publicId: /^-\/\/W3C\/\/DTD XHTML 1\.0 (?:Transitional|Frameset)\/\//,
    systemId: /\/\/www\.w3\.org\/.*\/xhtml1-(?:transitional|frameset)\.dtd$/,
    defaults: { ...XHTML_STRICT, br: { clear: "none" }, "frame iframe": { frameborder: "1", scrolling: "auto" } },
  },
  {
    ...XHTML,
    publicId: /^-\/\/W3C\/\/DTD XHTML 1\.1\/\//,
    systemId: /\/\/www\.w3\.org\/.*\/xhtml11(?:-flat)?\.dtd$/,
    defaults: {
      ...XHTML_STRICT,
      html: { xmlns: XHTML_NAMESPACE, version: "-//W3C//DTD XHTML 1.1//EN" },
      head: { profile: "" },
      rt: { rbspan: "1" },
    },
  },
  {
    publicId: /^-\/\/W3C\/\/ENTITIES (?:Latin 1|Symbols|Special) for XHTML\/\//,
    systemId: /\/\/www\.w3\.org\/.*\/xhtml-(?:lat1|symbol|special)\.ent$/,
    characters: xhtmlCharacter,
  },
  {
    publicId: /^ISO (?:8879[:-]1986|9573-1[35]:199[13])\/\/ENTITIES /,
    systemId: /\/\/www\.(?:w3|oasis-open)\.org\/.*\/iso-?(?:ams[a-r]|box|(?:cyr|grk|lat)\d|dia|num|pub|tech)\.ent$/i,
    characters: isoCharacter,
  },
  {
    publicId: /^-\/\/W3C\/\/DTD SVG /,
    systemId: /\/\/www\.w3\.org\/.*\/svg1[01]\.dtd$/,
    defaults: { svg: { xmlns: "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink" } },
    hasIds: true,
  },
  {
    publicId: /^-\/\/APACHE\/\/DTD (?:Documentation|Changes|FAQ|Specification|Todo) V1\.[0-2]\/\//,
    characters: isoCharacter,
    defaults: { ...CELLS, source: PRESERVE },
    hasIds: true,
  },
  {
    publicId: /^-\/\/APACHE\/\/DTD Cocoon Documentation Book V1\.0\/\//,
    defaults: { "menu-item external": { type: "visible" } },
  },
  // The DITA add-on knows elements by name, so it needs none of the default @class values. DITA 1.0 declares &nbsp;.
  { publicId: /^-\/\/(?:OASIS|IBM)\/\/DTD (?:LIGHTWEIGHT )?DITA /, characters: xhtmlCharacter },
  // Cocoon's catalog has these too, so documents name them with no file beside them.
  { publicId: /^-\/\/APACHE\/\/DTD (?:JavaDoc V1\.0|Cocoon Sitemap V0\.4)\/\// },
  { publicId: /^-\/\/Sun Microsystems, Inc\.\/\/DTD Web Application 2\.[23]\/\// },
  { publicId: /^-\/\/OpenOffice\.org\/\/DTD OfficeDocument 1\.0\/\// },
];

export function builtInDtd({ publicId = "", systemId }: ExternalId): BuiltInDtd | undefined {
  return BUILT_IN.find((dtd) => dtd.publicId.test(publicId)) ?? BUILT_IN.find((dtd) => dtd.systemId?.test(systemId));
}
